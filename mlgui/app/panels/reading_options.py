"""The controls that override how a file is read."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from mlgui.base.messages import InputError, Text, msg
from mlgui.data.readers.options import ReadOptions
from mlgui.widgets.buttons import ComboBox
from mlgui.widgets.labels import make_label, set_accessible_text

ENCODING_NAMES = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift-JIS",
    "cp1252": "Windows-1252",
    "euc_jp": "EUC-JP",
    "gb18030": "GB 18030",
}


class ReadingOptionsBar(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self._initial_options = options
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._control_count = 0
        separators: dict[str, Text] = {
            ",": ",",
            ";": ";",
            "\t": msg("tab"),
            " ": msg("spaces"),
            "|": "|",
            ":": ":",
        }
        header = "" if options.header is None else str(options.header)
        self.encoding = self._add_combo(msg("Encoding"), {**ENCODING_NAMES}, options.encoding)
        self.separator = self._add_combo(msg("Separator"), separators, options.separator)
        self.header = self._add_entry(
            msg("Header row"), msg("Counting from 1; or 0 if there is no header."), header
        )
        self.sheet = self._add_entry(msg("Sheet"), msg("Its name or number."), options.sheet)
        self.decimal = self._add_combo(msg("Decimal mark"), {".": "1.5", ",": "1,5"}, options.decimal)
        missing_tip = msg("One more way that this file writes a missing value, such as -200.")
        self.missing = self._add_entry(msg("Missing marker"), missing_tip, options.missing)
        label_cases: dict[str, Text] = {"merge": msg("A = a"), "keep": msg("A ≠ a")}
        self.label_case = self._add_combo(msg("Letter case of labels"), label_cases, options.label_case)
        orientations: dict[str, Text] = {"": msg("Rows"), "columns": msg("Columns")}
        self.orientation = self._add_combo(
            msg("Examples are in"), orientations, "columns" if options.transpose else ""
        )

    def get_options(self) -> ReadOptions:
        """Raise InputError if an entry is invalid."""
        header = self.header.text().strip()
        if header and not header.isdecimal():
            raise InputError(msg("The header row must be a whole number."))
        return replace(
            self._initial_options,
            encoding=self.encoding.currentData(),
            separator=self.separator.currentData(),
            header=int(header) if header else None,
            sheet=self.sheet.text(),
            decimal=self.decimal.currentData(),
            missing=self.missing.text(),
            label_case=self.label_case.currentData(),
            transpose=bool(self.orientation.currentData()),
        )

    def _add_combo(self, name: Text, options: dict[str, Text], value: str) -> ComboBox:
        combo = ComboBox(name)
        combo.set_options({"": msg("auto"), **({value: value} if value else {}), **options}, value)
        combo.picked.connect(self.changed)
        self._add_control(combo)
        return combo

    def _add_entry(self, name: Text, tip: Text, text: str) -> QLineEdit:
        entry = QLineEdit(text)
        set_accessible_text(entry, name, tip)
        entry.setPlaceholderText(str(msg("auto")))
        entry.editingFinished.connect(self.changed)
        self._add_control(entry)
        return entry

    def _add_control(self, control: QWidget) -> None:
        self._grid.addWidget(make_label(control.accessibleName(), "small"), 0, self._control_count)
        self._grid.addWidget(control, 1, self._control_count)
        self._grid.setColumnStretch(self._control_count, 1)
        self._control_count += 1
