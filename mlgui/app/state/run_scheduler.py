"""Computes one scene's run, snapshots and findings on workers, and collects them on the GUI thread."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mlgui.app.state.pinned_runs import PinnedRuns
from mlgui.app.state.playback import Playback
from mlgui.base.gui_priority import pause_workers
from mlgui.base.messages import InputError
from mlgui.contract.finding import Finding
from mlgui.contract.settings import Invalidates, SettingValues
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import STOPPED, AnyRun, Run
from mlgui.runtime.snapshot import AnySnapshot, create_snapshot
from mlgui.widgets import worker_notifier

FRAME_INTERVAL_MS = 16
MAX_FRAME_SECONDS = 0.1  # a longer stall does not skip playback ahead
LONG_RUN_SECONDS = 0.15  # a run that takes longer is shown while in progress
PROGRESS_INTERVAL_SECONDS = 0.05  # between snapshots of a run in progress
# A job younger than its grace period finishes before the next starts, so snapshots continue during a drag.
RUN_GRACE_SECONDS = 0.2
SNAPSHOT_GRACE_SECONDS = 1.0
JOIN_TIMEOUT_SECONDS = 0.2


class RunScheduler(QObject):
    """Its methods run on the GUI thread only, and its jobs hold no Qt object."""

    snapshot_changed = Signal()  # also on a failure
    findings_changed = Signal()
    polled = Signal()  # the cursor or the run's progress may have changed

    def __init__(self, experiment: Experiment, playback: Playback, pins: PinnedRuns, parent: QObject) -> None:
        super().__init__(parent)
        self.run: AnyRun | None = None  # the one that the cursor is on
        self.snapshot: AnySnapshot | None = None
        self.failure: Exception | None = None
        self.findings: list[Finding] | None = None
        self._playback = playback
        self._pins = pins
        self._run_worker = worker_notifier.create_worker(RUN_GRACE_SECONDS)
        self._snapshot_worker = worker_notifier.create_worker(SNAPSHOT_GRACE_SECONDS)
        self._diagnosis_worker = worker_notifier.create_worker()
        self._experiment = experiment
        self._submitted_experiment = experiment
        self._requested_snapshot_key: object = None
        self._snapshot_request_time = 0.0
        self._needs_diagnosis = False
        self._diagnosed_values = experiment.values
        self._is_active = False
        self._tick_time = 0.0
        self._timer = QTimer(self, interval=FRAME_INTERVAL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance_frame)
        worker_notifier.add_listener(self._poll_workers)
        self._submit_run()

    @property
    def is_computing(self) -> bool:
        """Whether a finite run is in progress."""
        return self._run_worker.busy and self._playback.computes_ahead

    @property
    def is_long_running(self) -> bool:
        job = self._run_worker.current
        return self.is_computing and job is not None and job.elapsed_seconds > LONG_RUN_SECONDS

    @property
    def is_snapshot_current(self) -> bool:
        """Whether the snapshot, or the failure, is the final one for the experiment and the cursor."""
        is_requested = self.failure is not None or self._requested_snapshot_key == self._get_snapshot_key()
        return is_requested and not (self._run_worker.busy or self._snapshot_worker.busy)

    @property
    def is_idle(self) -> bool:
        """Whether the snapshot is current, and no diagnosis, transition or pinned run is pending."""
        is_diagnosing = self._needs_diagnosis or self._diagnosis_worker.busy
        return self.is_snapshot_current and not (
            is_diagnosing or self._is_in_transition or self._pins.worker.busy
        )

    @property
    def _is_in_transition(self) -> bool:
        return self.snapshot is not None and self.snapshot.transition_progress < 1

    def set_experiment(self, experiment: Experiment) -> None:
        """Schedule whatever `experiment` outdates. After a failure, the same experiment runs again."""
        self._experiment = experiment
        should_retry = self.failure is not None and not self._run_worker.busy
        if should_retry or not experiment.has_same_run_as(self._submitted_experiment):
            self._submit_run()
            self._playback.handle_run_submitted()
        elif any(
            value != self._diagnosed_values[key]
            for key, value in experiment.get_values_by_scope(Invalidates.DIAGNOSIS).items()
        ):
            self._needs_diagnosis |= self.findings is not None or self._diagnosis_worker.busy

    def stop_run(self) -> None:
        """Keep the steps so far, unless they belong to settings that have changed since."""
        job = self._run_worker.current
        was_busy = self._run_worker.busy
        self._run_worker.cancel()
        run: AnyRun | None = job.context if job else None
        if run and run.experiment is self._submitted_experiment and run.history.last_step >= 0:
            run.mark_stopped()
            self._set_current_run(run)
        elif was_busy:
            self.report_failure(InputError(STOPPED.reason))
        self.request_update()

    def report_failure(self, error: Exception) -> None:
        self._snapshot_worker.cancel()
        self.failure = error
        self.findings = None
        self._needs_diagnosis = False
        self._playback.follow()
        self.snapshot_changed.emit()
        self.findings_changed.emit()

    def show_pins(self) -> None:
        """Attach the pinned runs, as they are now, to the snapshot."""
        if self.snapshot:
            self.snapshot = self.snapshot.with_pinned_runs(self._pins.snapshots)
        self.snapshot_changed.emit()
        self.polled.emit()

    def set_active(self, is_active: bool) -> None:
        """An inactive scheduler lets its run finish, but collects nothing and takes no snapshot."""
        self._is_active = is_active
        if is_active:
            self.request_update()
        else:
            self._timer.stop()

    def request_update(self) -> None:
        """Poll now, and then once a frame until idle. Call it after moving the cursor."""
        if self._is_active and not self._timer.isActive():
            self._tick_time = time.monotonic()
            self._timer.start()
        self._poll_workers()

    def close(self) -> None:
        self.set_active(False)
        workers = self._run_worker, self._snapshot_worker, self._diagnosis_worker, self._pins.worker
        for worker in workers:
            worker.cancel()
        for worker in workers:
            worker.join(JOIN_TIMEOUT_SECONDS)

    def _advance_frame(self) -> None:
        now = time.monotonic()
        seconds = min(now - self._tick_time, MAX_FRAME_SECONDS)
        self._tick_time = now
        self._playback.advance_time(seconds if self.snapshot else 0)  # so that step 0 is shown
        self._advance_transition(seconds)
        self._submit_diagnosis()
        self._poll_workers()
        if self.is_idle and not self._playback.is_playing:
            self._timer.stop()

    def _advance_transition(self, seconds: float) -> None:
        if self.snapshot and self._is_in_transition:
            increment = seconds * self._playback.speed / self._experiment.scene.playback.transition_seconds
            self.snapshot = replace(
                self.snapshot, transition_progress=min(1.0, self.snapshot.transition_progress + increment)
            )
            with pause_workers():
                self.snapshot_changed.emit()

    def _poll_workers(self) -> None:
        if not self._is_active:
            return
        with pause_workers():
            self._collect_run()
            if self._pins.collect_snapshots():
                self.show_pins()
            self._collect_snapshot()
            self._collect_findings()
            if self.run and not self.failure:
                self._extend_run(self.run)
                self._submit_snapshot(self.run)
            self.polled.emit()

    def _submit_run(self) -> None:
        self._submitted_experiment = self._experiment
        self._diagnosis_worker.cancel()
        run = Run(self._experiment, self.run)
        self._run_worker.submit(partial(run.advance, None if self._playback.computes_ahead else 0), run)

    def _extend_run(self, run: AnyRun) -> None:
        step = self._playback.get_pending_step()
        if step is not None and not self._run_worker.busy:
            self._run_worker.submit(partial(run.advance, step), run)

    def _collect_run(self) -> None:
        if job := self._run_worker.poll():
            self._set_current_run(job.context)
            if job.error:
                self.report_failure(job.error)
        elif self.is_long_running and (job := self._run_worker.current) and job.context.history.last_step > 0:
            self._set_current_run(job.context)
        if self.run:
            history = self.run.history
            is_complete = self.run.termination is not None and not self._run_worker.busy
            self._playback.set_range(history.first_step, max(history.last_step, 0), is_complete)

    def _set_current_run(self, run: AnyRun) -> None:
        if run is not self.run:
            self.failure = None
            self._playback.handle_run_replaced(run)
        self.run = run
        self._needs_diagnosis = run.termination not in (None, STOPPED)
        if run.termination is STOPPED or (run.termination is None and self.findings is not None):
            self.findings = None
            self.findings_changed.emit()

    def _submit_snapshot(self, run: AnyRun) -> None:
        key = self._get_snapshot_key()
        now = time.monotonic()
        shows_progress = self.is_computing and run.termination is None and self._playback.is_following
        is_throttled = shows_progress and now < self._snapshot_request_time + PROGRESS_INTERVAL_SECONDS
        if key != self._requested_snapshot_key and not is_throttled:
            self._requested_snapshot_key = key
            self._snapshot_request_time = now
            take_snapshot = partial(create_snapshot, run, self._playback.step, self._get_view_settings(run))
            self._snapshot_worker.submit(take_snapshot)

    def _collect_snapshot(self) -> None:
        job = self._snapshot_worker.poll()
        if job is None:
            return
        if job.error:
            self.report_failure(job.error)
            return
        snapshot: AnySnapshot = job.result
        self.snapshot = snapshot.with_pinned_runs(self._pins.snapshots).with_transition_from(self.snapshot)
        self.snapshot_changed.emit()

    def _get_snapshot_key(self) -> object:
        """Return all that a snapshot depends on, or None before the first run."""
        run = self.run
        if run is None:
            return None
        return run, self._playback.step, self._playback.get_progress_key(run), self._get_view_settings(run)

    def _get_view_settings(self, run: AnyRun) -> SettingValues:
        """Return the newest, unless they are for other data than `run`'s, whose columns they may not name."""
        has_same_data = run.experiment.data == self._experiment.data
        return (self._experiment if has_same_data else run.experiment).view_values

    def _submit_diagnosis(self) -> None:
        """It starts only once the run has a snapshot, which it would otherwise delay."""
        if not (self.run and self.snapshot and self.snapshot.run_id == self.run.id):
            return
        if self._needs_diagnosis and not self._run_worker.busy:
            self._needs_diagnosis = False
            self._diagnosed_values = self._experiment.values
            self._diagnosis_worker.submit(partial(self.run.compute_findings, self._diagnosed_values))

    def _collect_findings(self) -> None:
        job = self._diagnosis_worker.poll()
        if job is None:
            return
        if job.error:
            self.report_failure(job.error)
        else:
            self.findings = job.result
            self.findings_changed.emit()
