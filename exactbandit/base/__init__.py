"""Numbers, input, errors, files and limits: what every other layer uses."""
