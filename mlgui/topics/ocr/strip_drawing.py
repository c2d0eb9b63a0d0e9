"""A line of text with its 1-D sliding window, split scores, cuts, and each character's top predictions.

Coordinates are the strip's pixels. The strip lies above y = 0, the split scores below it, and a card for
each character below them.
"""

from collections.abc import Callable

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import msg
from mlgui.engine.ocr.architectures import ALPHABET, SPACE, SPLITTER_WIDTH, STRIP_HEIGHT
from mlgui.engine.ocr.gradient_features import CELL_SIZE
from mlgui.engine.ocr.sequence_decoder import SPLIT_THRESHOLD
from mlgui.engine.ocr.word_recognition import LineRecognition
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, Label, LineSegments, Mark
from mlgui.plots.raster_marks import RasterImage
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.topics.ocr.overlay import YELLOW

STRIP_LEGEND = (
    LegendEntry(msg("chance of a split"), "accent", "line"),
    LegendEntry(msg("cuts made"), "model", "line"),
)
SPACE_SYMBOL = "–"
TEXT_PADDING = 12  # pixels of the strip that are shown on each side of the characters
MIN_LAYOUT_WIDTH = 150  # pixels of the strip; a shorter one is laid out as if it were so wide
TOOLTIP_PREDICTION_COUNT = 4
MAX_ALTERNATIVE_COUNT = 2
MIN_ALTERNATIVE_PROBABILITY = 0.005
# In layout units, each of which is about one pixel on screen.
PLOT_WIDTH = 540
SCORE_ONE_Y = -5
SCORE_ZERO_Y = -52
MIN_PERCENTAGE_WIDTH = 38  # of a card that has room for percentages
DETAIL_FONT_SIZE = 11


def get_top_predictions(probabilities: Array, count: int) -> list[tuple[str, float]]:
    """Return the `count` most probable characters with their `probabilities`, in descending order."""
    labels = np.argsort(-probabilities)[:count]
    return [(ALPHABET[label].strip() or SPACE_SYMBOL, float(probabilities[label])) for label in labels]


def find_character_segments(recognition: LineRecognition) -> Array:
    """Return the indices of the segments that are not spaces."""
    return np.flatnonzero(recognition.segmentation.labels != SPACE)


def make_strip_drawing(
    recognition: LineRecognition,
    scanned_fraction: float,
    labelled_fraction: float,
    on_select: Callable[[int], None] | None = None,
    selected_index: int | None = None,
) -> Drawing:
    """Draw the split scores over `scanned_fraction` of the width, and `labelled_fraction` of the cards.

    `selected_index` and the argument of `on_select` count the characters, without spaces.
    """
    strip = recognition.strip
    segmentation = recognition.segmentation
    segments = find_character_segments(recognition)
    x: Array = (np.arange(len(strip.split_scores)) + 0.5) * CELL_SIZE
    cuts: Array = (segmentation.cuts + 0.5) * CELL_SIZE
    starts = cuts[segments]
    ends = cuts[segments + 1]
    first_x, last_x = (starts[0] - TEXT_PADDING, ends[-1] + TEXT_PADDING) if len(segments) else (x[0], x[-1])
    left = int(max(0, first_x))
    right = int(min(strip.pixels.shape[1], last_x + 1))
    x_range = (left - 4, right + 4)
    unit = max(x_range[1] - x_range[0], MIN_LAYOUT_WIDTH) / PLOT_WIDTH

    baseline = SCORE_ZERO_Y * unit
    score_height = SCORE_ONE_Y * unit - baseline
    threshold_y = baseline + SPLIT_THRESHOLD * score_height
    window_x = left + scanned_fraction * (right - left)
    is_scanned = (left <= x) & (x <= window_x)
    scores = strip.split_scores[is_scanned]
    character_cuts = np.union1d(starts, ends)
    shown_cuts = character_cuts[character_cuts <= window_x]
    marks: list[Mark] = [
        RasterImage(strip.pixels[:, left:right], x_range=(left, right)),
        Curve([left, right], [threshold_y, threshold_y], "faint", width=1, dashed=True),
        Curve([left, right], [baseline, baseline], "faint", width=1),
        Curve(
            x[is_scanned], baseline + scores * score_height, "accent", describe=lambda i: f"{scores[i]:.2f}"
        ),
        LineSegments(shown_cuts, baseline, shown_cuts, STRIP_HEIGHT, "model", 1.6),
    ]
    if 0 < scanned_fraction < 1:
        window_range = (window_x - SPLITTER_WIDTH / 2, window_x + SPLITTER_WIDTH / 2)
        marks.append(Box(window_range, (0, STRIP_HEIGHT), YELLOW, outline=True))

    labels: list[Label] = []
    for index, segment in enumerate(segments[: round(labelled_fraction * len(segments))].tolist()):
        card_boxes, card_labels = _make_card(
            segmentation.labels[segment],
            segmentation.probabilities[segment],
            (starts[index], ends[index]),
            unit,
            is_selected=index == selected_index,
        )
        marks += card_boxes
        labels += card_labels
    # A label that overlaps an earlier one is omitted, so the characters precede their details.
    marks += sorted(labels, key=lambda label: -label.size)

    def select_character(pointer: Pointer) -> None:
        if on_select and len(segments):
            on_select(int(np.abs((starts + ends) / 2 - pointer.point[0]).argmin()))

    y_axis = Axis("", (baseline - 78 * unit, STRIP_HEIGHT + unit))
    return Drawing(
        marks, Axis("", x_range), y_axis, aspect_ratio=1, hide_axes=True, on_press=select_character
    )


def _make_card(
    label: int, probabilities: Array, x_range: Span, unit: float, is_selected: bool
) -> tuple[list[Box], list[Label]]:
    """Return the card of one segment: the character of `label`, its probability, and the alternatives."""
    left, right = x_range
    width = (right - left) / unit
    baseline = SCORE_ZERO_Y * unit
    character = ALPHABET[label]
    probability = probabilities[label]
    predictions = get_top_predictions(probabilities, TOOLTIP_PREDICTION_COUNT)
    tooltip_text = "\n".join(f"{symbol}  {p:.1%}" for symbol, p in predictions)
    card_y_range = (baseline - 76 * unit, baseline - 3 * unit)
    bar_x_range = (left + unit, left + unit + probability * (width - 2) * unit)
    boxes = [
        Box(x_range, card_y_range, "tint" if is_selected else "card", tooltip_text=tooltip_text),
        Box(bar_x_range, (baseline - 31 * unit, baseline - 28 * unit), "good"),
    ]

    def make_label(text: str, depth: int, colour: str, size: int = DETAIL_FONT_SIZE) -> Label:
        y = baseline - depth * unit
        return Label(
            text, (left + right) / 2, y, colour, bold=size > DETAIL_FONT_SIZE, size=size, movable=False
        )

    shows_percentages = width > MIN_PERCENTAGE_WIDTH
    labels = [make_label(character, 16, "ink", size=22 if unit < 0.6 else 16)]
    if shows_percentages:
        labels.append(make_label(f"{probability:.0%}", 38, "good"))
    alternatives = [
        f"{symbol} {p:.0%}" if shows_percentages else symbol
        for symbol, p in predictions
        if symbol != character and p >= MIN_ALTERNATIVE_PROBABILITY
    ]
    for rank, text in enumerate(alternatives[:MAX_ALTERNATIVE_COUNT]):
        labels.append(make_label(text, 53 + 15 * rank, "muted"))
    return boxes, labels
