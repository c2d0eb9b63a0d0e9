"""The lesson player and editor."""
