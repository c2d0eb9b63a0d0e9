"""Snapshots and results do not change with the run that they came from."""

import gc
import weakref

from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import run_to_completion
from mlgui.runtime.run import Run
from mlgui.runtime.snapshot import create_snapshot
from tests.support.example_topic import TOPIC


def test_snapshot_keeps_its_series_while_run_advances_and_holds_no_run():
    run = Run(Experiment.from_scene(TOPIC.get_scene())).advance(10)
    snapshot = create_snapshot(run, 5, {})
    expected = snapshot.metrics.get_series("value").tolist()
    run.advance(5000)  # beyond the stream's buffer
    assert snapshot.metrics.last_step == 10
    assert snapshot.metrics.get_series("value").tolist() == expected
    reference = weakref.ref(run)
    del run
    gc.collect()
    assert reference() is None


def test_rerun_with_starts_from_step_0_and_leaves_original_result():
    scene = TOPIC.get_scene()
    experiment = Experiment.from_scene(scene, iterations=20).resume_from_step(7).with_settings({"level": 3})
    result = run_to_completion(experiment).get_result()
    rerun = result.rerun_with({"alpha": 0.5})
    expected = run_to_completion(Experiment.from_scene(scene, iterations=20, level=3, alpha=0.5)).get_result()
    assert rerun.get_series("value").tolist() == expected.get_series("value").tolist()
    assert (result.settings.alpha, result.last_step) == (0.1, 27)
    assert result.get_series_since_last_event("value").tolist() == result.get_series("value")[7:].tolist()
