"""The base class of scene views, and the drawings that several topics share."""
