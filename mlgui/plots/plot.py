"""A viewport on a card, with a title, a hint and a legend."""

from collections.abc import Sequence

from PySide6.QtWidgets import QSizePolicy, QWidget

from mlgui.base.messages import Text, msg
from mlgui.plots.legend import Legend, LegendEntry
from mlgui.plots.marks import Label
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Viewport
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import ElidedLabel
from mlgui.widgets.layouts import Card, make_column, make_row


def make_placeholder_drawing(text: Text) -> Drawing:
    """Return a drawing of centred `text` and no axes, for a plot that has no data yet."""
    return Drawing(
        [Label(text, 0.5, 0.5, "muted", size=14)], Axis("", (0, 1)), Axis("", (0, 1)), hide_axes=True
    )


class Plot(Card):
    """The widget on which a view draws. Its header has the title, the hint and a maximise button."""

    def __init__(self, title: Text, hint: Text = "") -> None:
        super().__init__()
        self.title = ElidedLabel(title, "ink", bold=True)
        self.hint = ElidedLabel(hint, align_right=True)
        self.legend = Legend()
        self.viewport = Viewport()
        self.maximise_button = Button(
            icon="arrow-expand", tooltip=msg("Maximise this plot, or restore it"), style="flat"
        )
        self.maximise_button.setCheckable(True)
        self.viewport.setAccessibleName(str(title))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._header = make_row(self.title, (self.hint, 1), self.maximise_button, spacing=4)
        self._header.setContentsMargins(7, 1, 1, 0)
        self._body = make_row((self.viewport, 1), spacing=2)
        self._column = make_column(self._header, self.legend, spacing=1, margin=3)
        self._column.addLayout(self._body, 1)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def set_title(self, title: Text) -> None:
        """Change the title. The header is laid out again only if the text differs."""
        if str(title) != self.title.text:
            self.title.set_text(title)
            self.title.updateGeometry()

    def add_to_header(self, widget: QWidget) -> None:
        """Insert `widget` to the left of the maximise button."""
        self._header.insertWidget(self._header.count() - 1, widget)

    def add_left_widget(self, widget: QWidget) -> None:
        """Insert `widget` to the left of the viewport."""
        self._body.insertWidget(0, widget)

    def add_top_widget(self, widget: QWidget) -> None:
        """Insert `widget` directly below the header."""
        self._column.insertWidget(1, widget)

    def replace_viewport(self, widget: QWidget) -> None:
        """Hide the viewport and show `widget`, for a card whose content is not a drawing."""
        self.viewport.hide()
        self._body.addWidget(widget, 1)

    def draw(
        self, drawing: Drawing | None, legend: Sequence[LegendEntry] = (), hint: Text | None = None
    ) -> None:
        """Show `drawing`, or clear the plot if it is None. A `hint` of None keeps the current hint."""
        self.legend.set_entries(legend)
        if hint is not None:
            self.hint.set_text(hint)
        self.viewport.draw(drawing)
