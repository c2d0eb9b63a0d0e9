"""The theme, and the Qt widgets and layout helpers that views and the application share."""
