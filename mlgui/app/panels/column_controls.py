"""The data panel's controls for the target and the features."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import Text, msg, tr
from mlgui.data.dataset import Dataset
from mlgui.data.table import Column
from mlgui.storage.column_choice import ColumnSummary, summarise_dataset_columns, summarise_failed_columns
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.labels import escape_mnemonics, set_accessible_text
from mlgui.widgets.layouts import make_column

MAX_LISTED_COLUMN_COUNT = 300


def limit_columns(columns: Sequence[Column], target: str) -> list[Column]:
    """Return the columns to list: the first ones, the last, and `target`."""
    omitted_columns = columns[MAX_LISTED_COLUMN_COUNT - 1 : -1]
    tail = columns[MAX_LISTED_COLUMN_COUNT - 1 :][-1:]
    return [*columns[: MAX_LISTED_COLUMN_COUNT - 1], *(c for c in omitted_columns if c.name == target), *tail]


class ColumnControls(QWidget):
    def __init__(self, session: SceneSession) -> None:
        super().__init__()
        self._session = session
        self._features_text = ""
        self.target = ComboBox(msg("Target y"))
        self.features = Button(msg("Features x"), "table-column")
        self.features.setProperty("list", True)
        self.features.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(make_column(self.target, self.features, spacing=3))
        self.target.picked.connect(self._choose_target)

    def show_columns(self, dataset: Dataset | None) -> None:
        """`dataset` is None while the data is loading, or if it was refused."""
        experiment = self._session.experiment
        data = experiment.data
        requirements = experiment.scene.data_requirements
        if dataset is not None:
            summary = summarise_dataset_columns(dataset)
        elif self._session.failure:
            summary = summarise_failed_columns(experiment)
        else:
            summary = ColumnSummary(data.y, data.x, {})
        format_name = dataset.format_name if dataset else str
        table = dataset.table if data.table is None and dataset else data.table
        unused_labels = [name for name, reason in summary.omissions.items() if reason == "label"]
        target = summary.target or data.y or next(iter(unused_labels), "")

        def describe_target(name: str) -> Text:
            is_unused = not requirements.is_supervised or (
                dataset is not None and name == target != summary.target
            )
            return (
                msg("y: {name} (not used)", name=format_name(name))
                if is_unused
                else f"y: {format_name(name)}"
            )

        names = [c.name for c in limit_columns(table.columns if table is not None else (), target)]
        options = {name: describe_target(name) for name in names}
        if target not in options:  # there is none, or the scene derives it from the table
            options = {"": describe_target(target) if target else msg("y: none"), **options}
        self.target.set_options(options, target)
        feature_names = [str(format_name(name)) for name in summary.features[:40]]
        self._features_text = "x: " + (", ".join(feature_names) or tr("None"))
        tooltip = msg(
            "{features}. Click to choose the columns and the reading options.", features=self._features_text
        )
        set_accessible_text(self.features, msg("Features x"), tooltip)
        self._elide_features()

    def resizeEvent(self, event: object) -> None:
        self._elide_features()

    def _elide_features(self) -> None:
        width = self.width() - self.features.iconSize().width() - 22
        text = self.features.fontMetrics().elidedText(self._features_text, Qt.TextElideMode.ElideRight, width)
        self.features.setText(escape_mnemonics(text))

    def _choose_target(self, name: str) -> None:
        experiment = self._session.experiment
        self._session.apply_experiment(experiment.with_data(experiment.data.with_target(name)))
