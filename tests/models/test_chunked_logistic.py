"""Shuffling in cancellable chunks."""

from itertools import permutations

import numpy as np
from pytest import approx

from mlgui.models import chunked_logistic


def test_bucketed_permutation_is_uniformly_distributed(monkeypatch):
    monkeypatch.setattr(chunked_logistic, "SHUFFLE_BUCKET_SIZE", 2)
    rng = np.random.default_rng(0)
    samples = [chunked_logistic.sample_permutation(3, rng) for _ in range(3000)]
    orders, counts = np.unique(samples, axis=0, return_counts=True)
    assert orders.tolist() == [list(order) for order in permutations(range(3))]
    assert counts == approx(500, abs=80)
