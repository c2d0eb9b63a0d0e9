"""The frame around a scene: controls, plots, doctor, formula and timeline."""

from functools import partial
from pkgutil import resolve_name

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from mlgui.app.panels.data_panel import DataPanel
from mlgui.app.panels.findings_card import FindingsCard
from mlgui.app.panels.formula_card import FormulaCard, Readouts
from mlgui.app.panels.settings_panel import SettingsPanel
from mlgui.app.panels.thumbnail_capture import ThumbnailCapture
from mlgui.app.panels.timeline_bar import TimelineBar
from mlgui.app.state.scene_session import SceneSession
from mlgui.app.state.workspace import Workspace
from mlgui.base.messages import msg
from mlgui.contract.settings import SettingValues
from mlgui.plots.plot import Plot
from mlgui.runtime.lesson import LessonStep
from mlgui.views.point_editor import PointEditor
from mlgui.views.scene_view import AnyView, ViewCallbacks
from mlgui.widgets.layouts import Card, make_column, make_row, wrap_in_scroll_area, wrap_in_widget
from mlgui.widgets.theme import scale_pixels

PANEL_WIDTH = 232
SPACING = 8
ROW_SPACING = 4  # around the heading and the timeline; small, so that 720 pixels also hold the menu bar
LAYOUT_DELAY_MS = 50


class SceneFrame(QWidget):
    open_requested = Signal(str, object, object)  # a scene of this topic, with its data and settings
    image_menu_requested = Signal(object)  # for this plot

    def __init__(
        self, session: SceneSession, workspace: Workspace, is_presenting: bool, code_line: str
    ) -> None:
        super().__init__()
        self.session = session
        experiment = session.experiment
        editor = PointEditor(session.get_dataset, partial(session.edit_points, dragging=True))
        drag = partial(session.change_settings, dragging=True)
        callbacks = ViewCallbacks(
            session.change_settings,
            drag,
            self._drag_start,
            self.open_requested.emit,
            editor,
            lambda: session.experiment.settings,
        )
        view: AnyView = resolve_name(experiment.scene.info.view)(callbacks)
        self.view = view
        self.data_panel = DataPanel(session, editor, workspace, view.data_plot is not None)
        self.settings_panel = SettingsPanel(session, is_presenting)
        self.readouts = Readouts()
        self.findings_card = FindingsCard(session)
        self.formula_card = FormulaCard(code_line)
        self.timeline_bar = TimelineBar(session, view.draws_pins)
        self.setLayout(
            make_column(
                make_row(self._create_side_panel(), self._create_plot_grid(), spacing=SPACING),
                self.timeline_bar,
                spacing=ROW_SPACING,
            )
        )
        self.data_panel.setVisible(bool(experiment.scene.data_requirements.source_ids))
        self._apply_maximisation()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for plot in view.plots:
            plot.maximise_button.toggled.connect(self._apply_maximisation)
            plot.viewport.released.connect(self._end_gesture)
            plot.viewport.canvas.failed.connect(self.report_failure, Qt.ConnectionType.QueuedConnection)
            plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            plot.customContextMenuRequested.connect(self._request_image_menu)
        for widget in (self.data_panel.buttons, self.data_panel.notes):
            widget.setHidden(is_presenting)
        self.data_panel.columns.setHidden(is_presenting or experiment.scene.data_requirements.is_image)
        self.findings_card.columns_requested.connect(self.data_panel.show_import_dialog)
        session.snapshot_changed.connect(self._draw_snapshot)
        if persistence := workspace.persistence.get(experiment.scene):
            self._thumbnail_capture = ThumbnailCapture(view.main_plot, session, persistence)
        if session.run:  # the window's contents were rebuilt
            self._draw_snapshot()

    def _request_image_menu(self) -> None:
        self.image_menu_requested.emit(self.sender())

    def report_failure(self, error: Exception) -> None:
        self.session.scheduler.report_failure(error)

    def show_lesson_step(self, step: LessonStep) -> None:
        """Show only the controls that `step` lists, and hide findings that would reveal its answer."""
        self.settings_panel.restrict_controls(step.controls, step.highlight)
        if step.question or step.goal:
            self.findings_card.hide_details()
        if control := self.settings_panel.controls.get(step.highlight):
            scroll_to_control = partial(self.controls_area.ensureWidgetVisible, control, 0, 8)
            QTimer.singleShot(LAYOUT_DELAY_MS, control, scroll_to_control)  # once the panel is laid out

    def clear_lesson_step(self) -> None:
        self.settings_panel.restrict_controls((), "")
        self.findings_card.show_details()

    def _create_side_panel(self) -> QWidget:
        controls = make_column(self.data_panel, self.settings_panel, None, spacing=8)
        controls.setContentsMargins(9, 5, 7, 4)
        self.controls_area = wrap_in_scroll_area(controls, msg("Settings"))
        self.controls_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        readouts = make_row(self.readouts)
        readouts.setContentsMargins(9, 0, 9, 4)
        panel = Card()
        panel.setFixedWidth(scale_pixels(PANEL_WIDTH))
        panel.setLayout(make_column((self.controls_area, 1), readouts, margin=2, spacing=2))
        return panel

    def _create_plot_grid(self) -> QGridLayout:
        view = self.view
        grid = QGridLayout()
        self._text_cell = wrap_in_widget(
            make_column(self.findings_card, (self.formula_card, 1), spacing=SPACING)
        )
        self._text_cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._cells = {
            wrap_in_widget(make_layout(*((plot, 1) for plot in plots), spacing=SPACING)): plots
            for plots, make_layout in (
                ([view.main_plot], make_row),
                (view.side_plots, make_column),
                (view.lower_plots, make_row),
            )
            if plots
        }
        main_cell, side_cell, *lower_cells = self._cells
        grid.setSpacing(SPACING)
        grid.addWidget(main_cell, 0, 0, 1 if lower_cells else 2, 1)
        grid.addWidget(side_cell, 0, 1)
        grid.addWidget(self._text_cell, 1, 1)
        for cell in lower_cells:
            grid.addWidget(cell, 1, 0)
        self._plots_grid = grid
        return grid

    def _apply_maximisation(self) -> None:
        maximised_plots: list[Plot] = [plot for plot in self.view.plots if plot.maximise_button.isChecked()]
        grid = self._plots_grid
        for cell, plots in self._cells.items():
            for plot in plots:
                plot.setHidden(bool(maximised_plots) and plot not in maximised_plots)
                plot.maximise_button.set_icon("arrow-collapse" if maximised_plots else "arrow-expand")
            cell.setHidden(all(plot.isHidden() for plot in plots))
        self._text_cell.setHidden(bool(maximised_plots))
        view = self.view
        if maximised_plots:  # the cell that holds it takes all the space
            left_percent = 0 if any(plot in view.side_plots for plot in maximised_plots) else 100
            top_percent = 0 if any(plot in view.lower_plots for plot in maximised_plots) else 100
        else:
            left_percent = view.left_width_percent
            top_percent = view.top_height_percent or (56 if len(view.side_plots) == 1 else 61)
        grid.setColumnStretch(0, left_percent)
        grid.setColumnStretch(1, 100 - left_percent)
        grid.setRowStretch(0, top_percent)
        grid.setRowStretch(1, 100 - top_percent)

    def _drag_start(self, changes: SettingValues) -> None:
        self.session.change_settings(changes, dragging=True)
        self.session.seek(0)

    def _end_gesture(self) -> None:
        self.session.undo_stack.end_gesture()

    def _draw_snapshot(self) -> None:
        session = self.session
        caption = None
        if session.failure or session.snapshot is None:
            self.view.draw_data_only(session.run.dataset if session.run else None)
        else:
            try:
                with np.errstate(all="ignore"):  # a diverged run overflows
                    caption = self.view.draw_snapshot(session.snapshot)
            except Exception as error:  # it is shown in the findings card, as a run's error is
                self.report_failure(error)
        for name, switch in self.view.switches.items():
            switch.select_option(session.experiment.values[name])
        self.formula_card.show_caption(caption)
        self.timeline_bar.set_next_step_name(caption.next_step if caption else "")
        self.readouts.show_rows(caption.readouts if caption else ())

    @property
    def is_idle(self) -> bool:
        """Whether nothing more will change until the user acts or the timeline plays."""
        return self.session.scheduler.is_idle and not (
            self.formula_card.formula.busy or self.data_panel.loader.worker.busy
        )

    def shut_down(self) -> None:
        """Stop this frame's workers. Its session is not affected."""
        panel = self.data_panel
        panel.file_watcher.watch_file(None)
        self.formula_card.formula.shut_down()
        for worker in (panel.loader.worker, panel.file_watcher.worker):
            worker.cancel()
            worker.join(0.5)

    def showEvent(self, event: object) -> None:
        self.session.scheduler.set_active(True)

    def hideEvent(self, event: object) -> None:
        self.session.scheduler.set_active(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that the focused control ignored."""
        is_maximised = any(plot.maximise_button.isChecked() for plot in self.view.plots)
        actions = {Qt.Key.Key_Escape: self._restore_plots} if is_maximised else {}
        if self.session.timeline.is_playable:
            actions[Qt.Key.Key_Space] = self.session.toggle_playback
            actions |= {
                Qt.Key.Key_Comma: self.timeline_bar.step_back,
                Qt.Key.Key_Period: self.timeline_bar.step_forward,
            }
        actions.get(Qt.Key(event.key()), event.ignore)()

    def _restore_plots(self) -> None:
        for plot in self.view.plots:
            plot.maximise_button.setChecked(False)
