"""A control for each kind of setting, created from its declaration."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from mlgui.base.messages import InputError, Text, format_number, msg
from mlgui.contract.setting_text import format_setting_value
from mlgui.contract.settings import (
    ChoiceSetting,
    MultiChoiceSetting,
    NumberSetting,
    Setting,
    SettingHint,
    TextSetting,
    ToggleSetting,
)
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.labels import ElidedLabel, make_label, set_accessible_text
from mlgui.widgets.layouts import make_column, make_row
from mlgui.widgets.slider import Slider
from mlgui.widgets.theme import scale_pixels

SLIDER_STEP_COUNT = 400


class SettingControl(QWidget):
    changed = Signal(str, object, bool)  # the setting's key, its value, and whether a drag is under way
    released = Signal()

    def __init__(self, setting: Setting[Any]) -> None:
        super().__init__()
        self.setting = setting
        self._default = setting.default
        self._shown_state: object = None
        self.name = ElidedLabel(setting.label, "ink")
        set_accessible_text(self.name, setting.label, setting.help)
        self.reset_button = Button(
            icon="restore", tooltip=msg("Reset {name}", name=setting.label), style="flat"
        )
        self.reset_button.setFixedSize(scale_pixels(20), scale_pixels(20))
        policy = self.reset_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset_button.setSizePolicy(policy)
        self.reset_button.clicked.connect(self._reset_value)
        self.note = make_label(style="small", wrap=True)
        self.note.hide()

    def set_highlighted(self, is_highlighted: bool) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground, is_highlighted)
        margin = 5 if is_highlighted else 0
        self.setContentsMargins(margin, margin, margin, margin)
        self.setProperty("lit", is_highlighted)
        self.style().polish(self)

    def _reset_value(self) -> None:
        self.emit_value(self._default)

    def emit_value(self, value: Any, dragging: bool = False) -> None:
        self.changed.emit(self.setting.key, value, dragging)

    def show_value(self, value: Any, default: Any, hint: SettingHint) -> None:
        """Display `value` without emitting `changed`. The reset button restores `default`."""
        if (value, default, hint) != self._shown_state:
            self._shown_state = (value, default, hint)
            self._default = default
            self.reset_button.setVisible(value != default)
            self._update_widgets(value, hint)

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        raise NotImplementedError

    def _show_note(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))


class _EntryControl(SettingControl):
    def __init__(self, setting: Setting[Any]) -> None:
        super().__init__(setting)
        self.entry = QLineEdit()
        self._is_rejected = False
        set_accessible_text(self.entry, setting.label, setting.help)
        self.entry.editingFinished.connect(self._commit_entry)
        self.entry.returnPressed.connect(self._commit_and_leave)

    def _commit_and_leave(self) -> None:
        """Commit the entry and take its focus, since it would keep Ctrl+Z and Space from the window."""
        self._commit_entry()
        if not self._is_rejected:
            self.setFocus()

    def _commit_entry(self) -> None:
        if not self.entry.isModified():
            return
        self.entry.setModified(False)
        self._shown_state = None
        try:
            value = self.setting.parse_value(self.entry.text())
        except InputError as error:
            self._show_note(str(error))
            self._is_rejected = True
        else:
            self._show_note("")
            self._is_rejected = False
            self.emit_value(value)

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        self.entry.setPlaceholderText(
            format_setting_value(hint.auto_value, for_entry=True)
            or (str(msg("auto")) if self.setting.default is None else "")
        )
        if not self.entry.isModified():
            self.entry.setText(format_setting_value(value, for_entry=True))
            self.entry.setCursorPosition(0)


class TextControl(_EntryControl):
    def __init__(self, setting: Setting[Any]) -> None:
        super().__init__(setting)
        self.setLayout(
            make_column(make_row((self.name, 1), self.reset_button), self.entry, self.note, spacing=2)
        )

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        super()._update_widgets(value, hint)
        self._show_note("")


class NumberControl(_EntryControl):
    """An entry and a slider. If a logarithmic setting allows 0, that is the slider's left end."""

    def __init__(self, setting: NumberSetting[Any]) -> None:
        super().__init__(setting)
        self._number_setting = setting
        self._slider_range = setting.slider_range
        self._marks: list[float] = []
        self.entry.setObjectName("value")
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.setFixedWidth(scale_pixels(70))
        self.slider = Slider()
        set_accessible_text(self.slider, setting.label, setting.help)
        self._is_discrete = setting.is_integer and not setting.is_logarithmic
        self.slider.setSingleStep(1 if self._is_discrete else SLIDER_STEP_COUNT // 50)
        self.slider.setPageStep(1 if self._is_discrete else SLIDER_STEP_COUNT // 10)
        self.slider.valueChanged.connect(self._emit_slider_value)
        self.slider.sliderReleased.connect(self.released)
        heading = make_row((self.name, 1), self.entry, spacing=0)
        self.setLayout(
            make_column(
                heading, make_row((self.slider, 1), self.reset_button, spacing=0), self.note, spacing=0
            )
        )

    @property
    def _max_position(self) -> int:
        return (
            int(self._slider_range[1] - self._slider_range[0]) // self._number_setting.multiple_of
            if self._is_discrete
            else SLIDER_STEP_COUNT
        )

    def _to_position(self, value: float) -> float:
        low, high = self._slider_range
        value = min(max(value, low), high)
        fraction = (
            math.log(value / low) / math.log(high / low)
            if self._number_setting.is_logarithmic
            else (value - low) / (high - low)
        )
        return fraction * self._max_position

    def _to_value(self, position: int) -> float:
        setting = self._number_setting
        low, high = self._slider_range
        fraction = position / self._max_position
        if (
            position == 0
            and setting.is_logarithmic
            and setting.allowed_range[0] == 0
            and not setting.is_integer
        ):
            return 0.0
        # Near a mark, two significant digits would skip its value.
        nearby_marks = [mark for mark in self._marks if abs(self._to_position(mark) - position) < 6]
        if setting.is_logarithmic:
            value = float(f"{low * (high / low) ** fraction:.{3 if nearby_marks else 2}g}")
        else:
            value = round(low + fraction * (high - low), 2 - math.floor(math.log10(high - low) + 0.3))
        return min(
            max(round(value) if setting.is_integer else value, setting.allowed_range[0]),
            setting.allowed_range[1],
        )

    def _emit_slider_value(self, position: int) -> None:
        self.emit_value(self._to_value(position), self.slider.isSliderDown())

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        super()._update_widgets(value, hint)
        if not self.slider.isSliderDown():
            self._slider_range = hint.slider_range or self._number_setting.slider_range
            value = hint.auto_value if value is None else value
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, self._max_position)
                if value is not None and self._to_value(self.slider.value()) != value:
                    self.slider.setValue(round(self._to_position(value)))
        self._marks = [mark for mark, _ in hint.marks]
        self.slider.tick_marks = list(
            zip(map(self._to_position, reversed(self._marks)), hint.mark_colours, strict=False)
        )
        self.slider.update()
        self._show_note(" · ".join(f"{name} {format_number(mark)}" for mark, name in hint.marks))


class ChoiceControl(SettingControl):
    def __init__(self, setting: Setting[Any]) -> None:
        super().__init__(setting)
        self.combo = ComboBox(setting.label, setting.help)
        self.combo.picked.connect(self.emit_value)
        self.setLayout(make_column(make_row((self.name, 1), self.reset_button), self.combo, spacing=2))

    def get_options(self, hint: SettingHint) -> Mapping[str, Text]:
        return hint.options or (self.setting.options if isinstance(self.setting, ChoiceSetting) else {})

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        self.combo.set_options(self.get_options(hint), hint.auto_value if value is None else value)


class ToggleControl(SettingControl):
    def __init__(self, setting: Setting[Any]) -> None:
        super().__init__(setting)
        self.button = Button(setting.label, tooltip=setting.help, style="toggle")
        self.button.setCheckable(True)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.clicked.connect(self._emit_toggled)
        self.setLayout(make_column(self.button))

    def _emit_toggled(self) -> None:
        self.emit_value(self.button.isChecked())

    def show_value(self, value: Any, default: Any, hint: SettingHint) -> None:
        self.button.setChecked(value)  # a second click is its reset
        if value != self._shown_state:
            self._shown_state = value
            self.button.set_icon("checkbox-marked-outline" if value else "checkbox-blank-outline")


class MultiChoiceControl(SettingControl):
    def __init__(self, setting: MultiChoiceSetting) -> None:
        super().__init__(setting)
        self.buttons = {key: Button(text, style="chip") for key, text in setting.options.items()}
        for button in self.buttons.values():
            button.setCheckable(True)
            button.clicked.connect(self._emit_toggled)
        self.setLayout(
            make_column(
                make_row((self.name, 1), self.reset_button),
                make_row(*self.buttons.values(), spacing=2),
                spacing=2,
            )
        )

    def _emit_toggled(self) -> None:
        if selected := [key for key, button in self.buttons.items() if button.isChecked()]:
            self.emit_value(selected)
        else:
            self._update_widgets(self._selected_options, SettingHint())

    def _update_widgets(self, value: Any, hint: SettingHint) -> None:
        self._selected_options = value
        for key, button in self.buttons.items():
            button.setChecked(key in value)


def create_control(setting: Setting[Any]) -> SettingControl:
    if isinstance(setting, MultiChoiceSetting):
        return MultiChoiceControl(setting)
    if isinstance(setting, NumberSetting):
        return NumberControl(setting)
    if isinstance(setting, ToggleSetting):
        return ToggleControl(setting)
    has_options = isinstance(setting, ChoiceSetting) or (
        isinstance(setting, TextSetting) and setting.default is None
    )
    return ChoiceControl(setting) if has_options else TextControl(setting)
