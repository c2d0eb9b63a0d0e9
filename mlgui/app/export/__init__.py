"""Saving and exporting from the window."""
