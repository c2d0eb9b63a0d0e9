"""Models that several topics fit, built on the engine."""
