"""The bar under a scene. Each kind of scene shows the parts that apply to it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import Text, msg, tr
from mlgui.contract.scene import SceneKind
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.labels import ElidedLabel, escape_mnemonics, set_accessible_text
from mlgui.widgets.layouts import Card, make_row
from mlgui.widgets.slider import Slider
from mlgui.widgets.theme import scale_pixels

SPEEDS = {str(speed): f"{speed:g}×" for speed in (0.25, 0.5, 1.0, 2.0, 4.0)}


class TimelineBar(Card):
    def __init__(self, session: SceneSession, supports_pins: bool) -> None:
        super().__init__()
        self._session = session
        self._was_playing = False
        self.play_button = Button(msg("Play"), "play", msg("Play or pause (Space)"), "primary")
        self.rewind_button = Button(icon="skip-backward", tooltip=msg("Go to the start"))
        self.back_button = Button(icon="step-backward", tooltip=msg("Step back (,)"))
        self.forward_button = Button(icon="step-forward", tooltip=msg("Step forward (.)"))
        self.scrubber = Slider()
        self.position = ElidedLabel(role="ink", bold=True, align_right=True)
        self.speed = ComboBox(msg("Playing speed"))
        tooltip = msg("Keep the run up to where you paused, and go on from there with the current settings")
        self.resume_button = Button(msg("Continue from here"), tooltip=tooltip)
        self.remove_events_button = Button(
            icon="flag-off-outline", tooltip=msg("Remove the marks, and run from the start")
        )
        self.pin_button = Button(
            msg("Pin run"), "pin-outline", msg("Keep this run on the plots, to compare with")
        )
        self.unpin_button = Button(icon="pin-off-outline", tooltip=msg("Remove the pinned runs"))
        self.progress = QProgressBar(textVisible=False)
        self.stop_button = Button(msg("Stop"), "stop")
        self.status = ElidedLabel(align_right=True)
        set_accessible_text(self.scrubber, msg("Timeline"))
        set_accessible_text(self.progress, msg("Progress"))
        self.speed.set_options(SPEEDS, "1.0")
        self.resume_button.setFixedWidth(self.resume_button.sizeHint().width() + 6)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for fixed_widget, width in (
            (self.play_button, 76),
            (self.position, 88),
            (self.speed, 68),
            (self.progress, 90),
        ):
            fixed_widget.setFixedWidth(scale_pixels(width))

        transport: list[QWidget] = [
            self.play_button,
            self.rewind_button,
            self.back_button,
            self.forward_button,
            self.scrubber,
        ]
        transport += [self.position, self.speed]
        layout = make_row(
            *transport,
            self.resume_button,
            self.remove_events_button,
            self.pin_button,
            self.unpin_button,
            spacing=5,
        )
        layout.setContentsMargins(6, 4, 6, 4)
        for item, stretch in ((self.status, 9), (self.progress, 0), (self.stop_button, 0)):
            layout.addWidget(item, stretch)
        layout.setStretchFactor(self.scrubber, 10)
        self.setLayout(layout)
        self.setFixedHeight(scale_pixels(40))
        for widget in transport:
            widget.setVisible(session.timeline.is_playable)
        self.resume_button.setVisible(
            session.kind is SceneKind.STEPS and session.experiment.scene.playback.supports_resume
        )
        self.pin_button.setVisible(supports_pins)

        self.play_button.clicked.connect(session.toggle_playback)
        self.rewind_button.clicked.connect(self._seek_to_start)
        self.back_button.clicked.connect(self.step_back)
        self.forward_button.clicked.connect(self.step_forward)
        self.scrubber.valueChanged.connect(session.seek)
        self.speed.picked.connect(self._set_speed)
        self.resume_button.clicked.connect(session.continue_run)
        self.remove_events_button.clicked.connect(self._remove_events)
        self.pin_button.clicked.connect(session.pin_run)
        self.unpin_button.clicked.connect(session.clear_pins)
        self.stop_button.clicked.connect(session.scheduler.stop_run)
        session.timeline_changed.connect(self._refresh)
        self._refresh()

    def set_next_step_name(self, name: Text) -> None:
        """Label the step button. Its width is fixed, so that the bar does not shift as `name` changes."""
        self.forward_button.setFixedWidth(scale_pixels(142 if name else 40))
        self.forward_button.setText(escape_mnemonics(name))

    def step_back(self) -> None:
        self._session.seek(self._session.timeline.step - 1)

    def step_forward(self) -> None:
        self._session.seek(self._session.timeline.step + 1)

    def _seek_to_start(self) -> None:
        self._session.seek(0)

    def _set_speed(self, key: str) -> None:
        self._session.timeline.set_speed(float(key))

    def _remove_events(self) -> None:
        self._session.apply_experiment(self._session.experiment.without_events())

    def _refresh(self) -> None:
        session = self._session
        timeline = self._session.timeline
        if timeline.is_playing != self._was_playing:
            self._was_playing = timeline.is_playing
            self.play_button.setText(tr("Pause") if timeline.is_playing else tr("Play"))
            self.play_button.set_icon("pause" if timeline.is_playing else "play")
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(timeline.first, timeline.last)
            self.scrubber.setValue(timeline.step)
        events = session.experiment.events
        self.scrubber.tick_marks = [(event.step, "ink") for event in events if event.step >= timeline.first]
        self.position.set_text(f"{timeline.step} / {timeline.last}")
        step = session.continue_step
        self.resume_button.setText(
            tr("Continue from here") if step == timeline.step else tr("Continue from {step}", step=step)
        )
        self.resume_button.setEnabled(session.snapshot is not None and not session.failure)
        self.remove_events_button.setVisible(bool(events))
        self.unpin_button.setVisible(bool(session.pins.positions))
        self.stop_button.setVisible(session.scheduler.is_long_running)
        self.progress.setVisible(session.scheduler.is_long_running or session.kind is SceneKind.SWEEP)
        if not self.progress.isHidden():
            self._update_progress()
        self.status.set_text(self._get_status_text())

    def _update_progress(self) -> None:
        session = self._session
        run = session.run
        is_long_running = session.scheduler.is_long_running
        if run and not session.failure and (run.termination is None or not is_long_running):
            self.progress.setMaximum(max(1, run.max_step))
        else:  # a maximum of 0 makes it a busy indicator
            self.progress.setMaximum(0 if is_long_running else 1)
        self.progress.setValue(session.timeline.last)

    def _get_status_text(self) -> Text:
        session = self._session
        if session.scheduler.is_long_running:
            return msg("Computing…")
        return (
            session.run.termination.reason
            if session.run and session.run.termination and not session.failure
            else ""
        )
