"""The MapReduce tab with worker threads."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_experiment, dump_experiment, parse_experiment


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 4, 7])
@pytest.mark.parametrize(
    "data, settings",
    [
        ("line", {"size": 400}),
        ("ames", {}),
        ("ames-few", {}),
        ("plane", {"size": 30_000, "alpha": 0.5}),
        ("ames-sample", {"scaling": "mean", "holdout": 0.3}),
    ],
)
def test_mapreduce_equals_batch_gradient_descent(data, settings, workers):
    actual = compute_results("mapreduce", data, workers=workers, **settings)
    expected = compute_results("descent", data, **settings)
    assert [*actual["theta"], actual["cost"]] == approx([*expected["theta"], expected["cost"]], rel=1e-9)
    assert len(actual["partial_sums"]) == workers


def test_each_worker_sums_its_shard_and_only_the_straggler_is_delayed():
    run = Run(create_experiment("mapreduce", scaling="none", iterations=0, straggler=True)).advance()
    x = run.dataset.X[:, 0].reshape(4, 100)
    y = run.dataset.y.reshape(4, 100)
    assert np.array(run.get_result().compute_results()["partial_sums"]) == approx(
        -np.column_stack([y.sum(axis=1), (x * y).sum(axis=1)])
    )
    replies = run.get_result().final_state.replies
    assert [reply.sums.delay_seconds > 0 for reply in replies] == [False, False, False, True]


def test_thread_backend_does_not_import_dask():
    program = """
import sys
from mlgui import cli
assert cli.main("run mapreduce --json --set iterations=1".split()) == 0
assert not {"dask", "distributed"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_scheduler_address_is_neither_saved_nor_loaded():
    document = dump_experiment(create_experiment("mapreduce", backend="dask", address="tcp://lab:8786"))
    assert "address" not in document["settings"]
    document["settings"]["address"] = "tcp://lab:8786"
    assert parse_experiment(document).values["address"] == ""
