"""A table of the misclassified messages with a check box per category, and a chart of the counts."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from mlgui.base.messages import Text, format_number, msg, tr
from mlgui.data.dataset import Dataset
from mlgui.plots.bars import Bar, make_bar_chart, truncate_text
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.spam.ablation_view import ERROR_RATE_FORMULA
from mlgui.topics.spam.corpus import Corpus, SpamClassifier
from mlgui.topics.spam.error_analysis import (
    ErrorAnalysisSettings,
    count_by_category,
    find_misclassified_rows,
    get_category_labels,
    get_row_number,
)
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.labels import set_accessible_text

type ErrorAnalysisSnapshot = Snapshot[ErrorAnalysisSettings, Corpus, SpamClassifier]

MAX_LISTED_COUNT = 100
MAX_MESSAGE_LENGTH = 400
MAX_HEADING_LENGTH = 12
FIRST_CATEGORY_COLUMN = 2  # after the message and its class
TAG_ROLE = Qt.ItemDataRole.UserRole  # a check box's (category, row number)


class ErrorAnalysisView(SceneView[ErrorAnalysisSnapshot]):
    left_width_percent = 68
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The mistakes"), msg("tick what each one is"))
        self.count_plot = Plot(msg("Counts"))
        self.side_plots = [self.count_plot]
        self.table = QTableWidget()
        set_accessible_text(self.table, msg("The mistakes"))
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        self.table.itemChanged.connect(self._toggle_tag)
        self.main_plot.replace_viewport(self.table)
        self._tags: set[tuple[str, float]] = set()  # includes the clicks made since the last snapshot
        self._table_key: tuple[int, list[str]] | None = None  # the run id and categories that it shows

    def _toggle_tag(self, item: QTableWidgetItem) -> None:
        category, row_number = item.data(TAG_ROLE)
        self._tags ^= {(category, row_number)}
        self.callbacks.change_settings({"tags": sorted(self._tags) or None})

    def draw_data_only(self, dataset: Dataset | None) -> None:
        super().draw_data_only(dataset)
        self._table_key = None
        self.table.setRowCount(0)

    def draw_snapshot(self, snapshot: ErrorAnalysisSnapshot) -> Caption:
        rows = find_misclassified_rows(snapshot.problem, snapshot.state)
        category_labels = get_category_labels(snapshot.settings)
        self._tags = set(snapshot.settings.tags or ())
        table_key = (snapshot.run_id, list(category_labels))
        with QSignalBlocker(self.table):
            if table_key != self._table_key:
                self._table_key = table_key
                self._fill_table(snapshot.problem, rows[:MAX_LISTED_COUNT], category_labels)
            self._update_check_boxes()
        self._draw_counts(snapshot, rows, category_labels)
        return _make_caption(snapshot.problem, rows)

    def _fill_table(self, corpus: Corpus, rows: list[int], category_labels: dict[str, Text]) -> None:
        table = self.table
        table.setRowCount(len(rows))
        table.setColumnCount(FIRST_CATEGORY_COLUMN + len(category_labels))
        category_headings = [truncate_text(label, MAX_HEADING_LENGTH) for label in category_labels.values()]
        table.setHorizontalHeaderLabels([tr("Message"), tr("It is"), *category_headings])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for table_row, row in enumerate(rows):
            items = [
                _create_text_item(truncate_text(corpus.get_text(row), MAX_MESSAGE_LENGTH)),
                _create_text_item(str(corpus.dataset.get_class_label(corpus.dataset.y[row]))),
                *(_create_tag_item(category, get_row_number(corpus, row)) for category in category_labels),
            ]
            for column, item in enumerate(items):
                table.setItem(table_row, column, item)

    def _update_check_boxes(self) -> None:
        for table_row in range(self.table.rowCount()):
            for column in range(FIRST_CATEGORY_COLUMN, self.table.columnCount()):
                item = self.table.item(table_row, column)
                assert item is not None
                is_tagged = tuple(item.data(TAG_ROLE)) in self._tags
                item.setCheckState(Qt.CheckState.Checked if is_tagged else Qt.CheckState.Unchecked)

    def _draw_counts(
        self, snapshot: ErrorAnalysisSnapshot, rows: list[int], category_labels: dict[str, Text]
    ) -> None:
        counts = count_by_category(snapshot.problem, snapshot.settings, rows)
        bars = [Bar(category_labels[category], count, "model") for category, count in counts.items()]
        tagged_numbers = {row_number for _, row_number in self._tags}
        untagged_count = sum(get_row_number(snapshot.problem, row) not in tagged_numbers for row in rows)
        bars.append(Bar(msg("no tag"), untagged_count, "ghost"))
        axis = Axis(msg("Mistakes"), (0, 1.25 * max(len(rows), 1)), integer_ticks=True)
        self.count_plot.draw(make_bar_chart(bars, axis))


def _create_text_item(text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    return item


def _create_tag_item(category: str, row_number: int) -> QTableWidgetItem:
    item = QTableWidgetItem("")
    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
    item.setData(TAG_ROLE, (category, float(row_number)))
    return item


def _make_caption(corpus: Corpus, misclassified_rows: list[int]) -> Caption:
    error_count = len(misclassified_rows)
    lines = [
        msg(
            "{count} of {total} messages are wrong. The {listed} surest are listed.",
            count=error_count,
            total=corpus.evaluation_size,
            listed=min(error_count, MAX_LISTED_COUNT),
        ),
        msg("Work on the largest category first."),
    ]
    false_negative_count = int(corpus.is_spam[misclassified_rows].sum())
    readouts = [
        (msg("Missed"), format_number(false_negative_count)),
        (msg("False alarms"), format_number(error_count - false_negative_count)),
    ]
    return Caption(ERROR_RATE_FORMULA, lines, readouts)
