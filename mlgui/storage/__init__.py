"""File formats, exports and the autosave directory. No Qt."""
