"""Builders for tests of the supervised topics."""

import numpy as np

from mlgui.runtime.run import Run
from tests.support.builders import create_experiment


def run_experiment(*args, **settings):
    """Return the finished run of the experiment that the arguments describe."""
    return Run(create_experiment(*args, **settings)).advance()


def make_gaussian_classes(seed, m, n, class_count):
    """Return X (m, n) and y (m,) from overlapping Gaussian classes of equal size."""
    rng = np.random.default_rng(seed)
    y = np.arange(m) % class_count
    return rng.normal(0, 1, (class_count, n))[y] + rng.normal(0, 1, (m, n)), y
