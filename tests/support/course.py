"""Comparison with the values that the course's exercises print."""

from pytest import approx

UNSCALED_NO_HOLDOUT = {"scaling": "none", "holdout": 0}


def approx_decimals(expected, decimals=6):
    """Match any value that rounds to `expected` at `decimals` decimal places."""
    return approx(expected, abs=0.51 * 10**-decimals)
