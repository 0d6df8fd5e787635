"""Input, errors, files and progress: what every other layer uses."""
