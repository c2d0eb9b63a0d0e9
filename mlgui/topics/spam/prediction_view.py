"""A text field, the typed message's words and feature vector, the terms of z, and the largest weights."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from mlgui.base.messages import Text, format_number, format_signed, msg
from mlgui.data.table import TEST, VALIDATION
from mlgui.engine.logistic_regression import sigmoid
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Box, Label, LineSegments, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.spam.corpus import Corpus, SpamClassifier
from mlgui.topics.spam.prediction import SpamPrediction, SpamPredictionSettings
from mlgui.topics.spam.settings import is_logistic
from mlgui.topics.spam.word_cards import WordCards, get_weight_colour
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets import theme
from mlgui.widgets.labels import set_accessible_text

type SpamPredictionSnapshot = Snapshot[SpamPredictionSettings, Corpus, SpamClassifier, SpamPrediction]

FORMULA = r"z = \theta_0 + \sum_{j} \theta_j x_j,\quad x_j \in \{0, 1\}"
MAX_TERM_COUNT = 10  # smaller terms of z are summed into one bar
TOP_WORD_COUNT = 8
VECTOR_HEIGHT = 0.1  # as a fraction of the plot's height; its label takes as much again


class SpamPredictionView(SceneView[SpamPredictionSnapshot]):
    left_width_percent = 62
    top_height_percent = 60
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Type a message"), msg("try “w4tches”"))
        self.term_plot = Plot(msg("Each word's pull"))
        self.lower_plots = [Plot(msg("Heaviest for spam")), Plot(msg("Heaviest against"))]
        self.side_plots = [self.term_plot]
        setting = SpamPredictionSettings.message
        self.message_field = QLineEdit()
        set_accessible_text(self.message_field, setting.label, setting.help)
        self.message_field.setFont(theme.get_font(15))
        self.message_field.textEdited.connect(self._submit_message)
        self.message_field.editingFinished.connect(self.main_plot.viewport.released)  # ends the undo step
        self.main_plot.add_top_widget(self.message_field)

    def _submit_message(self, text: str) -> None:
        self.message_field.setModified(True)
        self.callbacks.drag_settings({"message": text})

    def _update_message_field(self, message: str) -> None:
        """Show `message`, unless the field has newer text: snapshots may lag behind the typing."""
        if message == self.message_field.text():
            self.message_field.setModified(False)
        elif not self.message_field.isModified():
            self.message_field.setText(message)
            self.message_field.setCursorPosition(0)

    def draw_snapshot(self, snapshot: SpamPredictionSnapshot) -> Caption:
        classifier = snapshot.state
        prediction = snapshot.plot_data
        max_weight = float(np.abs(classifier.theta[1:]).max()) or 1.0
        class_name = _get_predicted_class_name(snapshot.problem, prediction)
        self._update_message_field(snapshot.settings.message)
        self.main_plot.draw(_make_message_drawing(classifier, prediction, max_weight))
        self.term_plot.draw(_make_term_chart(classifier, prediction, max_weight))
        self.term_plot.set_title(msg("Verdict: {name}", name=class_name))
        self.term_plot.hint.set_text(msg("each word's pull"))
        for plot, sign in zip(self.lower_plots, (1, -1), strict=True):
            bars = [
                Bar(word, abs(weight), get_weight_colour(weight), format_signed(weight, 1))
                for word, weight in classifier.list_top_words(TOP_WORD_COUNT, sign)
            ]
            plot.draw(make_bar_chart(bars, Axis("", (0, 1.3 * max_weight), ticks={})))

        lines: list[Text] = [msg("z = {z}, so the verdict is: {name}.", z=prediction.z, name=class_name)]
        if is_logistic(snapshot.settings):
            lines.append(f"h(x) = g(z) = {sigmoid(np.array(prediction.z)):.3f}")
        return Caption(FORMULA, lines, _make_readouts(snapshot.problem, classifier))


def _get_predicted_class_name(corpus: Corpus, prediction: SpamPrediction) -> Text:
    rows_of_class = np.flatnonzero(corpus.is_spam == prediction.is_spam)
    return corpus.dataset.get_class_label(corpus.dataset.y[rows_of_class[0]])


def _make_message_drawing(
    classifier: SpamClassifier, prediction: SpamPrediction, max_weight: float
) -> Drawing:
    """Return the word cards, above a strip that has a line for each 1 in the vector x."""
    n = len(classifier.vocabulary)
    indices = np.array([classifier.vocabulary[stem] for stem in prediction.weights_by_stem])
    x = (indices + 0.5) / n
    text = msg("The vector x: {ones} ones among {size} places", ones=len(x), size=n)
    marks = [
        WordCards(prediction.words, max_weight, bottom_y=2 * VECTOR_HEIGHT),
        Box((0, 1), (0, VECTOR_HEIGHT), "grid"),
        LineSegments(x, 0, x, VECTOR_HEIGHT, "ink", width=2),
        Label(text, 0, VECTOR_HEIGHT, "muted", (0, 1.1), inline=True, size=13),
    ]
    return Drawing(marks, Axis("", (0, 1)), Axis("", (0, 1)), hide_axes=True)


def _make_term_chart(classifier: SpamClassifier, prediction: SpamPrediction, max_weight: float) -> Drawing:
    """Return bars that add up to z: the largest terms in descending order, the sum of the rest, and θ₀."""
    weights = prediction.weights_by_stem
    stems = sorted(weights, key=lambda stem: -abs(weights[stem]))
    listed_stems = sorted(stems[:MAX_TERM_COUNT], key=lambda stem: -weights[stem])
    terms: list[tuple[Text, float]] = [(stem, weights[stem]) for stem in listed_stems]
    if other_stems := stems[MAX_TERM_COUNT:]:
        terms.append((msg("the others"), sum(weights[stem] for stem in other_stems)))
    terms.append(("θ₀", float(classifier.theta[0])))
    bars = [Bar(name, value, get_weight_colour(value), format_signed(value, 1)) for name, value in terms]
    max_magnitude = max(max_weight, *(abs(bar.value) for bar in bars))
    axis = Axis(msg("against ← → for spam"), (-1.05 * max_magnitude, 1.35 * max_magnitude))
    return make_bar_chart(bars, axis, [Rule(x=0, dashed=False)])


def _make_readouts(corpus: Corpus, classifier: SpamClassifier) -> list[tuple[Text, str]]:
    """Return the validation and test metrics, leaving out a split that has no rows."""
    readouts: list[tuple[Text, str]] = []
    validation_error = corpus.compute_error_rate(classifier, VALIDATION)
    if not np.isnan(validation_error):
        readouts.append((msg("Validation error"), f"{validation_error:.2%}"))
    test_counts = corpus.count_outcomes(classifier, TEST)
    if not np.isnan(test_counts.accuracy):
        readouts.append((msg("Test accuracy"), format_percent(float(test_counts.accuracy))))
        readouts.append((msg("Test F₁"), format_number(float(test_counts.f1))))
    return readouts
