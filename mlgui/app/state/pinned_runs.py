"""A scene's pinned runs. Those from a file are computed again on a worker."""

from dataclasses import replace
from functools import partial

from mlgui.contract.scene import SceneKind
from mlgui.runtime.run import AnyRun, Run
from mlgui.runtime.session_state import RunPosition
from mlgui.runtime.snapshot import PIN_COLOURS, AnySnapshot, create_snapshot
from mlgui.widgets import worker_notifier

MAX_PIN_COUNT = len(PIN_COLOURS)


def _compute_snapshots(positions: tuple[RunPosition, ...]) -> list[AnySnapshot]:
    snapshots = []
    for experiment, step in positions:
        run: AnyRun = Run(experiment).advance(
            step if experiment.scene.info.kind is SceneKind.STREAM else None
        )
        shown_step = run.history.last_step if step is None else min(step, run.history.last_step)
        snapshots.append(create_snapshot(run, shown_step, experiment.view_values))
    return snapshots


class PinnedRuns:
    def __init__(self) -> None:
        self.snapshots: list[AnySnapshot] = []
        self.positions: tuple[RunPosition, ...] = ()
        self.worker = worker_notifier.create_worker()

    def add_snapshot(self, snapshot: AnySnapshot) -> None:
        """Pin `snapshot`. Past `MAX_PIN_COUNT`, the oldest is dropped."""
        experiment = snapshot.experiment
        values = snapshot.settings.to_dict()
        view_settings = {key: values[key] for key in experiment.view_values}
        position = RunPosition(experiment.with_settings(view_settings), snapshot.step)
        self.positions = (*self.positions, position)[-MAX_PIN_COUNT:]
        if self.worker.busy:
            self.restore_positions(self.positions)
        else:
            self.snapshots = [*self.snapshots, replace(snapshot, pins=(), transition_progress=1.0)][
                -MAX_PIN_COUNT:
            ]

    def restore_positions(self, positions: tuple[RunPosition, ...]) -> None:
        self.worker.cancel()
        self.snapshots = []
        self.positions = positions
        if positions:
            self.worker.submit(partial(_compute_snapshots, positions))

    def collect_snapshots(self) -> bool:
        """Store the worker's result, and return whether its job has ended since the last call."""
        if (job := self.worker.poll()) and job.result:
            self.snapshots = job.result
        return job is not None
