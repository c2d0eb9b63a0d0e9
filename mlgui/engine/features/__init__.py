"""Feature transformations."""
