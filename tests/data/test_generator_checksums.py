"""A saved file names a built-in data set and a seed, so their outputs must never change.

To change a data set, add a new id and its checksums. If a NumPy or Pillow release fails these tests, saved
files would change their results with it.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from mlgui.data.builtin.registry import SOURCES
from mlgui.data.split import split_rows

EXPECTED_CHECKSUMS = json.loads((Path(__file__).parents[1] / "samples" / "checksums.json").read_bytes())


def compute_checksum(arrays, metadata=()):
    digest = hashlib.sha256(ascii(metadata).encode())
    for values in arrays:
        # The last bits of sin and exp depend on the processor.
        rounded = np.round(np.asarray(values, float) * np.pi, 4) + 0.0
        digest.update(np.nan_to_num(rounded, nan=-1e9).astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def compute_source_checksums(source):
    """Return the checksum at the defaults and, for a generator, that at other values of all its settings."""
    other_values = {"seed": 7, "size": 73, "noise": 0.45, "features": 3, "text": "Exit 42"}
    variants = [{**source.generator_defaults, "seed": 0}, other_values] if source.generator_defaults else [{}]
    return [
        compute_checksum(
            [c.values for c in table.columns],
            [source.default_features, [(c.name, c.levels) for c in table.columns]],
        )
        for table in map(source.load_table, variants)
    ]


def compute_stream_checksum():
    rng = np.random.default_rng([3, 1])
    samples = [rng.random(50), rng.normal(size=50), rng.integers(0, 99, 50), rng.permutation(50)]
    samples += [
        rng.choice(500, 50, replace=False),
        rng.uniform(-1, 1, 50),
        rng.standard_normal(50, np.float32),
    ]
    return compute_checksum([*samples, split_rows(np.arange(200), np.arange(200) % 3, 0.4, True, seed=5)])


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({*SOURCES, *EXPECTED_CHECKSUMS["sources"]}))
def test_built_in_data_set_matches_checksums(name):
    assert compute_source_checksums(SOURCES[name]) == EXPECTED_CHECKSUMS["sources"][name]


def test_random_streams_and_split_match_checksum():
    assert compute_stream_checksum() == EXPECTED_CHECKSUMS["streams"]
