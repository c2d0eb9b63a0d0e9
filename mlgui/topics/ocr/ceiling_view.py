"""The gain from making each stage perfect: measured for this pipeline, and typed in for any other."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from mlgui.base.messages import InputError, Text, format_number, format_signed, msg
from mlgui.engine.ocr.evaluation import match_words
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Label, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.ocr.ceiling import (
    STAGE_LABELS,
    CeilingSettings,
    CeilingState,
    EvaluatedPhoto,
    StageRows,
    find_best_stage,
)
from mlgui.topics.ocr.overlay import (
    GREEN,
    RED,
    make_box_label,
    make_box_outlines,
    make_photo_drawing,
    make_photo_layer,
)
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.number_table import ROW_HEIGHT, NumberTable
from mlgui.widgets.theme import scale_pixels

FORMULA = r"\Delta_k = a_k - a_{k-1}"
BAR_HALF_HEIGHT = 0.36  # in rows
TABLE_WIDTH = 196  # pixels
TABLE_MARGIN_HEIGHT = 70  # pixels of the plot's height that are not beside the table's rows

type CeilingSnapshot = Snapshot[CeilingSettings, None, CeilingState]


class CeilingView(SceneView[CeilingSnapshot]):
    left_width_percent = 50

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("This pipeline, measured"), msg("made perfect down to each stage"))
        self.photo_plot = Plot(msg("The latest generated photo"))
        self.table_plot = Plot(msg("Any pipeline"))
        self.table = NumberTable(msg("Your pipeline"), (msg("Stage"), "%"), msg("New stage"))
        self.table.setFixedWidth(scale_pixels(TABLE_WIDTH))
        self.table.edited.connect(self._apply_table_edit)
        self.table_plot.add_left_widget(self.table)
        self.side_plots = [self.table_plot]
        self.lower_plots = [self.photo_plot]

    def _apply_table_edit(self, rows: list[list[str]] | None) -> None:
        try:
            self.callbacks.change_settings({"stages": rows})
        except InputError:
            self.table.revert_edit()
            max_row_count = CeilingSettings.custom_stages.max_length
            self.table_plot.hint.set_text(msg("up to {most} stages, each from 0 to 100", most=max_row_count))

    def draw_snapshot(self, snapshot: CeilingSnapshot) -> Caption:
        state = snapshot.state
        percentages = [100 * score for score in state.f_scores]
        marks = _make_gain_marks(percentages, font_size=17)
        marks += [
            Rule(x=100 * pin.snapshot.state.f_scores[0], colour=pin.colour, label=pin.label)
            for pin in snapshot.pins
        ]
        empty_bars = [Bar(label, float("nan")) for label in STAGE_LABELS.values()]
        axis = _make_percentage_axis(msg("Words read rightly: F-score, %"), percentages)
        self.main_plot.draw(make_bar_chart(empty_bars, axis, marks))
        self._draw_photo(state.latest_photo)
        self._draw_table(snapshot.settings)
        readouts = [
            (msg("Photos"), str(state.photo_count)),
            (msg("Words in them"), format_number(state.actual_word_count)),
        ]
        return Caption(FORMULA, _describe_gains(percentages, snapshot.settings.table_rows), readouts)

    def _draw_table(self, settings: CeilingSettings) -> None:
        rows = settings.table_rows
        self.table.set_rows(rows)
        accuracies = [accuracy for _, accuracy in rows]
        # One unit of y is as tall as a row of the table, so that each bar is level with its row.
        visible_row_count = (self.table_plot.viewport.height() - TABLE_MARGIN_HEIGHT) / ROW_HEIGHT
        y_axis = Axis("", (0.5 - max(len(rows), visible_row_count), 1.4), ticks={})
        x_axis = _make_percentage_axis(msg("Accuracy, %"), accuracies)
        hint = "" if settings.custom_stages else msg("the course's face recognition; edit it")
        self.table_plot.draw(Drawing(_make_gain_marks(accuracies, font_size=13), x_axis, y_axis), hint=hint)

    def _draw_photo(self, evaluated: EvaluatedPhoto) -> None:
        photo = Pyramid(evaluated.pixels)
        predicted = evaluated.predicted_words
        actual = evaluated.actual_words
        is_correct = match_words(predicted, actual)
        wrong_words = compress(predicted, np.logical_not(is_correct))
        missed_words = compress(actual, np.logical_not(match_words(actual, predicted)))
        marks = [
            make_photo_layer(photo),
            *make_box_outlines([word.box for word in missed_words], RED, dashed=True),
            *make_box_outlines([word.box for word in compress(predicted, is_correct)], GREEN),
            *(make_box_label(word.text, word.box, RED, font_size=12) for word in wrong_words),
        ]
        legend = [
            LegendEntry(msg("read rightly"), GREEN, "line"),
            LegendEntry(msg("missed or misread"), RED, "dashes"),
        ]
        self.photo_plot.draw(make_photo_drawing(photo, marks), legend)


def _make_gain_marks(accuracies: Sequence[float], font_size: int) -> list[Mark]:
    """Return bar i at y = −i: a faint part up to the previous accuracy, and the gain in colour."""
    best_index = find_best_stage(accuracies)
    marks: list[Mark] = []
    for index, accuracy in enumerate(accuracies):
        previous = accuracies[max(index - 1, 0)]
        y_range = (-index - BAR_HALF_HEIGHT, -index + BAR_HALF_HEIGHT)
        colour = "model" if index == best_index else "accent"
        text = format_signed(accuracy - previous, 1) if index else f"{accuracy:.1f}%"
        text_colour = colour if index else "ink"
        bar_end = max(previous, accuracy)
        marks += [
            Box((0, min(previous, accuracy)), y_range, "faint", 0.6),
            Box((previous, accuracy), y_range, colour, tooltip_text=format_number(accuracy)),
            Label(text, bar_end, -index, text_colour, (-0.1, 0.5), bold=True, size=font_size, movable=False),
        ]
    return marks


def _make_percentage_axis(label: Text, accuracies: Sequence[float]) -> Axis:
    """Return an axis from a multiple of 5 below `accuracies` to 100, with room beyond for the labels."""
    low = max(0, 5 * (min(accuracies) // 5) - 5)
    ticks: dict[float, Text] = {value: f"{value:g}" for value in (low, (low + 100) / 2, 100)}
    return Axis(label, (low, 100 + 0.27 * (100 - low)), ticks=ticks)


def _describe_gains(percentages: Sequence[float], table_rows: StageRows) -> list[Text]:
    """Name the stage with the largest gain in the measured `percentages`, and that in `table_rows`."""
    lines: list[Text] = []
    best_index = find_best_stage(percentages)
    if best_index is None:
        lines.append(msg("No stage has anything to gain on these photos."))
    else:
        stage = list(STAGE_LABELS.values())[best_index]
        gain = percentages[best_index] - percentages[best_index - 1]
        lines.append(
            msg("Work on: {stage}. Made perfect, it gains {gain:.1f} points.", stage=stage, gain=gain)
        )
    if np.diff(percentages).min() < 0:
        lines.append(msg("A stage with little to gain can show a small loss, by chance."))
    best_row_index = find_best_stage([accuracy for _, accuracy in table_rows])
    if best_row_index is not None:
        name, accuracy = table_rows[best_row_index]
        _, previous = table_rows[best_row_index - 1]
        gain_text = format_signed(accuracy - previous, 1)
        lines.append(msg("In the table, work on: {stage} ({gain}).", stage=name, gain=gain_text))
    lines.append(msg("aₖ is the whole pipeline's score when stages 1 to k are given the right answers."))
    return lines
