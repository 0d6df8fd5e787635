"""Integer recursions for the cases that must be fast."""
