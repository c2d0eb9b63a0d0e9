"""Readers for users' files. Those that need SciPy or pandas are imported on first use."""
