"""The controls of a scene: the main ones, and the rest under "More"."""

from typing import Any

from PySide6.QtWidgets import QBoxLayout, QWidget

from mlgui.app.panels.setting_controls import ChoiceControl, SettingControl, create_control
from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import msg
from mlgui.contract.settings import ControlLocation, Setting, SettingHint
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import make_label
from mlgui.widgets.layouts import make_column, wrap_in_widget

NO_HINT = SettingHint()


class SettingsPanel(QWidget):
    def __init__(self, session: SceneSession, is_presenting: bool) -> None:
        super().__init__()
        self._session = session
        self._is_presenting = is_presenting
        self._visible_keys: tuple[str, ...] = ()
        self._highlighted_key = ""
        self.controls: dict[str, SettingControl] = {}
        main_layout = make_column(spacing=7)
        self._more_layout = make_column(spacing=7)
        self._more_panel = wrap_in_widget(self._more_layout)
        self._more_panel.hide()
        self.more_button = Button(
            msg("MORE"), "chevron-right", msg("Show or hide the other settings"), "section"
        )
        self.more_button.setCheckable(True)
        self.setLayout(
            make_column(
                make_label(msg("SETTINGS"), "section"),
                main_layout,
                self.more_button,
                self._more_panel,
                spacing=5,
            )
        )
        self._add_controls(ControlLocation.MAIN, main_layout)
        self.more_button.setHidden(is_presenting)
        self.more_button.toggled.connect(self._set_expanded)
        session.experiment_changed.connect(self._refresh)
        session.snapshot_changed.connect(self._refresh)

    def _add_controls(self, location: ControlLocation, layout: QBoxLayout) -> None:
        for key, setting in self._session.experiment.scene.settings_by_key.items():
            if setting.location is location:
                control = self.controls[key] = create_control(setting)
                layout.addWidget(control)
                control.changed.connect(self._change_setting)
                control.released.connect(self._end_gesture)
        self._refresh()

    def _set_expanded(self, is_expanded: bool) -> None:
        if not self._more_layout.count():  # built on first use, for a quicker start
            self._add_controls(ControlLocation.MORE, self._more_layout)
        self._more_panel.setVisible(is_expanded)
        self.more_button.set_icon("chevron-down" if is_expanded else "chevron-right")

    def restrict_controls(self, visible_keys: tuple[str, ...], highlighted_key: str) -> None:
        """Show only the controls of `visible_keys`, if there are any, and highlight `highlighted_key`."""
        if (visible_keys, highlighted_key) == (self._visible_keys, self._highlighted_key):
            return
        settings = self._session.experiment.scene.settings_by_key
        self._visible_keys = visible_keys
        self._highlighted_key = highlighted_key
        self.more_button.setChecked(
            any(
                key and settings[key].location is ControlLocation.MORE
                for key in (*visible_keys, highlighted_key)
            )
        )
        self.more_button.setHidden(bool(visible_keys) or self._is_presenting)
        for key, control in self.controls.items():
            control.set_highlighted(key == highlighted_key)
        self._refresh()

    def _change_setting(self, key: str, value: Any, dragging: bool) -> None:
        self._session.change_settings({key: value}, dragging)

    def _end_gesture(self) -> None:
        self._session.undo_stack.end_gesture()
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._session.experiment
        run = self._session.run
        settings = experiment.settings
        defaults = experiment.scene.get_default_values(experiment.data.source)
        for key, control in self.controls.items():
            setting = control.setting
            hint = run.hints.get(key, NO_HINT) if run else NO_HINT
            control.setVisible(
                self._applies_to_data(control, hint)
                and self._is_allowed_by_lesson(setting)
                and (setting.visible_if is None or setting.visible_if(settings))
            )
            control.show_value(settings.get_value(setting), defaults[key], hint)

    def _applies_to_data(self, control: SettingControl, hint: SettingHint) -> bool:
        experiment = self._session.experiment
        if isinstance(control, ChoiceControl) and not control.get_options(hint):
            return False
        if control.setting.key in experiment.scene.generator_setting_keys:
            return control.setting.key in experiment.data.generator_defaults
        return not hint.is_hidden

    def _is_allowed_by_lesson(self, setting: Setting[Any]) -> bool:
        """Without the More button, a highlighted control is the only folded one that is shown."""
        if setting.key == self._highlighted_key:
            return True
        if self._visible_keys:
            return setting.key in self._visible_keys
        return setting.location is ControlLocation.MAIN or not (
            self._highlighted_key and self.more_button.isHidden()
        )
