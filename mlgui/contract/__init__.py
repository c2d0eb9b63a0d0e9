"""The interface between a scene and the code that runs it."""
