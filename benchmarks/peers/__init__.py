"""What a user would run instead of exactbandit, each with the best encoding that we found."""
