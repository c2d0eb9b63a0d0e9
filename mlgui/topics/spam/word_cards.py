"""A mark that shows each word of a message as a card: normalised, stemmed, and as a feature number."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mlgui.base.messages import tr
from mlgui.plots.bars import truncate_text
from mlgui.plots.marks import Mark
from mlgui.plots.primitives import paint_text
from mlgui.plots.transform import Scale
from mlgui.topics.spam.prediction import WordTrace
from mlgui.widgets import theme

NOT_SPAM_COLOUR = 0
SPAM_COLOUR = 1
MAX_WORD_LENGTH = 16
STEM_LINE_INDEX = 1
# These are in pixels.
FONT_SIZE = 14
LINE_HEIGHT = 19
CARD_HEIGHT = 3 * LINE_HEIGHT
ROW_HEIGHT = 3.5 * LINE_HEIGHT
CARD_PADDING = 10
CARD_SPACING = 4
HEADING_WIDTH = 84
ELLIPSIS_WIDTH = 14


def get_weight_colour(weight: float) -> theme.ColourRole:
    """Return the colour of the class that `weight` favours."""
    return SPAM_COLOUR if weight > 0 else NOT_SPAM_COLOUR


@dataclass(frozen=True, eq=False)
class WordCards(Mark):
    """Cards that wrap like text from the top of the plot. An ellipsis replaces those that do not fit."""

    words: Sequence[WordTrace]
    max_weight: float  # the |θⱼ| that has the highest opacity
    bottom_y: float  # in plot coordinates

    def paint(self, painter: QPainter, scale: Scale) -> None:
        _, bottom = scale.map_to_pixel(0, self.bottom_y)
        x: float = HEADING_WIDTH
        y = 0.0
        for word in self.words:
            lines = (
                truncate_text(word.normalised, MAX_WORD_LENGTH),
                truncate_text(word.stem, MAX_WORD_LENGTH),
                "—" if word.feature_number is None else str(word.feature_number),
            )
            width = max(theme.measure_text_width(line, FONT_SIZE, bold=True) for line in lines) + CARD_PADDING
            if x + width > scale.width - ELLIPSIS_WIDTH:
                if y + 2 * ROW_HEIGHT > bottom:
                    rect = QRectF(x, y, ELLIPSIS_WIDTH, CARD_HEIGHT)
                    paint_text(painter, rect, "…", "ink", FONT_SIZE, bold=True, has_backdrop=False)
                    return
                x = HEADING_WIDTH
                y += ROW_HEIGHT
            if x == HEADING_WIDTH:
                _paint_headings(painter, y)
            self._paint_card(painter, QRectF(x, y, width, CARD_HEIGHT + 2), word, lines)
            x += width + CARD_SPACING

    def _paint_card(self, painter: QPainter, rect: QRectF, word: WordTrace, lines: Sequence[str]) -> None:
        if word.feature_number is None:
            background = theme.get_colour("grid")
            text_colour = "muted"
        else:
            opacity = 0.1 + 0.5 * min(1, abs(word.weight) / self.max_weight)
            background = theme.get_colour(get_weight_colour(word.weight), opacity)
            text_colour = "ink"
        painter.fillRect(rect, background)
        for index, text in enumerate(lines):
            line_rect = QRectF(rect.x(), rect.y() + index * LINE_HEIGHT, rect.width(), LINE_HEIGHT)
            is_stem = index == STEM_LINE_INDEX
            paint_text(painter, line_rect, text, text_colour, FONT_SIZE, bold=is_stem, has_backdrop=False)


def _paint_headings(painter: QPainter, y: float) -> None:
    for index, heading in enumerate((tr("normalised"), tr("stemmed"), tr("word no."))):
        rect = QRectF(0, y + index * LINE_HEIGHT, HEADING_WIDTH - 6, LINE_HEIGHT)
        paint_text(painter, rect, heading, "muted", size=12, bold=False, has_backdrop=False)
