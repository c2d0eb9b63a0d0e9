"""Optimisers, which know only the cost and gradient of a parameter vector."""
