"""What the user has open, apart from the widgets that show it, and its storage between runs."""
