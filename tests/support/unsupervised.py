"""Helpers for the tests of the unsupervised topics."""

from hypothesis import strategies as st

from mlgui.runtime.run import Run
from tests.support.builders import create_experiment

SEEDS = st.integers(0, 10**6)


def run_experiment(*args, **settings):
    """Return the completed `Run` of the experiment that the arguments describe."""
    return Run(create_experiment(*args, **settings)).advance()
