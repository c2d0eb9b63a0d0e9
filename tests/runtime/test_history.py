import numpy as np
import pytest

from mlgui.base import limits
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.history import History
from mlgui.runtime.report import to_json_value
from mlgui.runtime.run import STREAM_BUFFER_SIZE, Run
from tests.support.builders import create_experiment
from tests.support.example_topic import TOPIC


@pytest.mark.parametrize(
    "topic, settings, change",
    [
        ("logistic", {"degree": 8, "lam": 0.01, "race": False}, {"lambda": 0.02}),
        ("svm", {"size": 900, "C": 100}, {"C": 300}),
    ],
)
def test_thinned_states_are_recomputed_exactly(monkeypatch, topic, settings, change):
    experiment = create_experiment(topic, "moons", **settings).resume_from_step(7).with_settings(change)
    full_run = Run(experiment).advance()
    expected = [to_json_value(full_run.get_state(step)) for step in range(full_run.history.last_step + 1)]
    costs = full_run.history.get_series("cost" if topic == "logistic" else "objective")
    limit = full_run.history.nbytes // 3
    monkeypatch.setattr(limits, "MAX_HISTORY_BYTES", limit)
    del full_run
    thinned_run = Run(experiment).advance()
    assert thinned_run.history.nbytes <= limit
    assert list(thinned_run.history.get_series("cost" if topic == "logistic" else "objective")) == list(costs)
    assert [to_json_value(thinned_run.get_state(step)) for step in range(len(expected))] == expected


def test_memory_limit_is_shared_by_all_histories(monkeypatch):
    monkeypatch.setattr(limits, "MAX_HISTORY_BYTES", 3_000_000)
    histories = [History() for _ in range(3)]
    for history in histories:
        for step in range(300):
            history.append(np.zeros(1000), {"step": step})
    assert sum(history.nbytes for history in histories) <= 3_000_000


@pytest.mark.slow
def test_headless_stream_ends_at_iterations_and_keeps_bounded_history():
    run = Run(Experiment.from_scene(TOPIC.scenes[0], iterations=3 * STREAM_BUFFER_SIZE)).advance()
    size = run.history.nbytes
    assert (
        run.get_result().final_state.sample_count == 3 * STREAM_BUFFER_SIZE
        and len(run.history.get_series("value")) == STREAM_BUFFER_SIZE
    )
    assert run.history.get_series("value")[0] == run.get_state(run.history.first_step).value
    assert Run(run.experiment).advance(10 * STREAM_BUFFER_SIZE).history.nbytes <= 1.1 * size
