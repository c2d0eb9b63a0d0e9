"""The card with the formula and its caption, and the readouts."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from mlgui.base.messages import Text, msg, tr
from mlgui.plots.formula import Formula
from mlgui.views.scene_view import Caption
from mlgui.widgets import theme
from mlgui.widgets.labels import make_label
from mlgui.widgets.layouts import Card, make_column, wrap_in_scroll_area
from mlgui.widgets.theme import scale_pixels


class _CaptionLabel(QLabel):
    """A wrapping label with no size hint, for which QLabel would wrap each new text at several widths."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("caption")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class FormulaCard(Card):
    def __init__(self, code_line: str) -> None:
        super().__init__()
        self.code = make_label(code_line, "code", wrap=True)
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.formula = Formula()
        self.lines = _CaptionLabel()
        content = make_column(self.formula, self.code, self.lines, None, spacing=3)
        self.code.setHidden(not code_line)
        content.setContentsMargins(8, 2, 4, 2)
        self.area = wrap_in_scroll_area(content, msg("Formula"))
        self.setLayout(make_column(self.area, margin=3))

    def show_caption(self, caption: Caption | None) -> None:
        if caption:
            self.formula.set_latex(caption.formula)
        self.lines.setText("\n".join(map(str, caption.lines)) if caption else "")


class Readouts(QWidget):
    """Rows of a label and a value. They are painted without a layout, since they change every frame."""

    ROW_HEIGHT = 21
    HEADING_HEIGHT = 18

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, str]] = []
        self.setAccessibleName(tr("Current values"))

    def show_rows(self, rows: Sequence[tuple[Text, str]]) -> None:
        self.rows = [(str(name), value) for name, value in rows]
        self.setFixedHeight(
            scale_pixels(self.ROW_HEIGHT) * len(rows) + scale_pixels(self.HEADING_HEIGHT) if rows else 0
        )
        self.setAccessibleDescription("; ".join(f"{name}: {value}" for name, value in self.rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        centred = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setFont(theme.get_font(11, bold=True))
            painter.setPen(theme.get_colour("muted"))
            painter.drawText(QRect(0, 0, self.width(), scale_pixels(self.HEADING_HEIGHT)), centred, tr("NOW"))
            for index, (name, value) in enumerate(self.rows):
                rect = QRect(
                    0,
                    scale_pixels(self.HEADING_HEIGHT) + index * scale_pixels(self.ROW_HEIGHT),
                    self.width(),
                    scale_pixels(self.ROW_HEIGHT),
                )
                painter.setFont(theme.get_font(14, bold=True))
                painter.setPen(theme.get_colour("ink"))
                painter.drawText(rect, centred | Qt.AlignmentFlag.AlignRight, value)
                label_width = rect.width() - painter.fontMetrics().horizontalAdvance(value) - 6
                painter.setFont(theme.get_font())
                painter.setPen(theme.get_colour("muted"))
                painter.drawText(
                    rect,
                    centred,
                    painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, label_width),
                )
