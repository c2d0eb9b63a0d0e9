"""Faster methods for large problems. Each is tested against the method that the course teaches."""
