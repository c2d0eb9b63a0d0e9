"""The window, and the frame around every scene."""
