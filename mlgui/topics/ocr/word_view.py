"""One word cut into characters, its gradient features, and the predictions for one character."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg
from mlgui.engine.ocr.gradient_features import CELL_SIZE, ORIENTATION_COUNT, compute_gradient_features
from mlgui.engine.ocr.word_recognition import LineRecognition, join_words
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import CachedLayer, LineSegments, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.ocr.problem import OcrProblem
from mlgui.topics.ocr.settings import GREEDY_DECODER, VITERBI_DECODER
from mlgui.topics.ocr.strip_drawing import (
    STRIP_LEGEND,
    find_character_segments,
    get_top_predictions,
    make_strip_drawing,
)
from mlgui.topics.ocr.word import TextByDecoder, WordSettings, WordStage, WordState
from mlgui.views.scene_view import Caption, SceneView

FORMULAS = {
    GREEDY_DECODER: r"c_k = \mathrm{arg\,max}_c\ P(c \mid x_k)",
    VITERBI_DECODER: r"\mathrm{arg\,max} \prod_k P(s_k)\, P(c_k \mid x_k)\, P(c_k \mid c_{k-1})",
}
NEXT_STEP_LABELS = {
    WordStage.CROP: msg("Split"),
    WordStage.SPLITS: msg("Classify"),
    WordStage.CHARACTERS: msg("Done"),
}
SHOWN_PREDICTION_COUNT = 6
MAX_READOUT_LENGTH = 16  # characters
MIN_EDGE_MAGNITUDE = 0.3  # weaker edges are not drawn
MAX_EDGE_MAGNITUDE = 1.3
EDGE_COLOURS = (0, 2, 1, 3)  # each for two adjacent orientations

type WordSnapshot = Snapshot[WordSettings, OcrProblem, WordState, TextByDecoder]


class WordView(SceneView[WordSnapshot]):
    left_width_percent = 62
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Splits and characters"), msg("click a character"))
        self.edge_plot = Plot(msg("What the classifiers see"), msg("the direction of each edge"))
        self.prediction_plot = Plot(msg("Best guesses"))
        self.side_plots = [self.prediction_plot]
        self.lower_plots = [self.edge_plot]

    def draw_snapshot(self, snapshot: WordSnapshot) -> Caption:
        stage, recognition = snapshot.state
        selected_index = _get_selected_index(snapshot)
        scanned_fraction, labelled_fraction = {
            WordStage.CROP: (0, 0),
            WordStage.SPLITS: (snapshot.transition_progress, 0),
            WordStage.CHARACTERS: (1, snapshot.transition_progress),
        }[stage]

        def select_character(index: int) -> None:
            self.callbacks.change_settings({"character": index + 1})

        strip_drawing = make_strip_drawing(
            recognition, scanned_fraction, labelled_fraction, select_character, selected_index
        )
        self.main_plot.draw(strip_drawing, STRIP_LEGEND)
        self._draw_predictions(recognition, selected_index)
        pixels = recognition.strip.pixels
        edges = CachedLayer((snapshot.problem, recognition.strip.region), lambda: _make_edge_marks(pixels))
        y_axis = Axis("", (0, len(pixels)))
        self.edge_plot.draw(Drawing([edges], strip_drawing.x, y_axis, aspect_ratio=1, hide_axes=True))
        return _make_caption(snapshot)

    def _draw_predictions(self, recognition: LineRecognition, character_index: int | None) -> None:
        axis = Axis(msg("Chance, %"), (0, 125), ticks={0: "0", 50: "50", 100: "100"})
        if character_index is None:
            self.prediction_plot.draw(make_bar_chart([], axis), hint="")
            return
        segment = find_character_segments(recognition)[character_index]
        predictions = get_top_predictions(
            recognition.segmentation.probabilities[segment], SHOWN_PREDICTION_COUNT
        )
        bars = [Bar(symbol, 100 * p, "accent", f"{p:.1%}") for symbol, p in predictions]
        hint = msg("character {index}", index=character_index + 1)
        self.prediction_plot.draw(make_bar_chart(bars, axis), hint=hint)


def _get_selected_index(snapshot: WordSnapshot) -> int | None:
    """Return the index of the chosen or else the least confident character, or None if none is classified."""
    stage, recognition = snapshot.state
    segments = find_character_segments(recognition)
    if stage is not WordStage.CHARACTERS or not len(segments):
        return None
    if snapshot.settings.character_number is None:
        return int(recognition.segmentation.confidences[segments].argmin())
    return min(snapshot.settings.character_number, len(segments)) - 1


def _make_caption(snapshot: WordSnapshot) -> Caption:
    stage, recognition = snapshot.state
    texts = snapshot.plot_data
    lines: list[Text] = [
        msg("Greedy cuts read: {text}", text=texts[GREEDY_DECODER]),
        msg("The best path over cuts, with letter pairs, reads: {text}", text=texts[VITERBI_DECODER]),
        msg("It reads Latin letters and digits, roughly horizontal."),
    ]
    word = join_words(recognition, snapshot.problem.photo)
    is_classified = stage is WordStage.CHARACTERS
    readouts = [
        (msg("Word"), word.text[:MAX_READOUT_LENGTH] if is_classified else "—"),
        (msg("Confidence"), f"{word.confidence:.0%}" if is_classified else "—"),
    ]
    return Caption(FORMULAS[snapshot.settings.decoder], lines, readouts, NEXT_STEP_LABELS[stage])


def _make_edge_marks(pixels: Array) -> list[Mark]:
    """Return a line along each cell's strongest edge, whose length is proportional to the magnitude."""
    features = compute_gradient_features(pixels)
    magnitudes = features.max(axis=2).clip(0, MAX_EDGE_MAGNITUDE)
    orientations = features.argmax(axis=2)
    marks: list[Mark] = []
    for orientation in range(ORIENTATION_COUNT):
        mask = (orientations == orientation) & (magnitudes > MIN_EDGE_MAGNITUDE)
        rows, columns = np.nonzero(mask)
        x = (columns + 0.5) * CELL_SIZE
        y = len(pixels) - (rows + 0.5) * CELL_SIZE
        angle = np.pi * orientation / ORIENTATION_COUNT
        dx = np.sin(angle) * magnitudes[mask]
        dy = np.cos(angle) * magnitudes[mask]
        colour = EDGE_COLOURS[(orientation + 1) // 2 % len(EDGE_COLOURS)]
        marks.append(LineSegments(x - dx, y - dy, x + dx, y + dy, colour, 2))
    return marks
