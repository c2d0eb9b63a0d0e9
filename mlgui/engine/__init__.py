"""The maths, one algorithm a file. NumPy only: no Qt, files or wording."""
