"""Constructors for box layouts and container widgets."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QStackedLayout, QWidget

from mlgui.base.messages import Text

# A tuple is a widget and its stretch factor. None is a stretchable spacer.
LayoutItem = QWidget | QLayout | tuple[QWidget, int] | None


def _make_box_layout(
    direction: QBoxLayout.Direction, items: tuple[LayoutItem, ...], spacing: int, margin: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, tuple):
            layout.addWidget(*item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def make_row(*items: LayoutItem, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    """Lay out `items` from left to right. `spacing` and `margin` are in pixels."""
    return _make_box_layout(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def make_column(*items: LayoutItem, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    """Lay out `items` from top to bottom. `spacing` and `margin` are in pixels."""
    return _make_box_layout(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def show_stacked_page(stack: QStackedLayout, page: QWidget, focus_target: QWidget) -> None:
    """Make `page` current in `stack`. If the previous page had the focus, give it to `focus_target`.

    Qt would focus the page's first control, which would then consume the Space key.
    """
    previous_page = stack.currentWidget()
    focused = page.window().focusWidget()
    had_focus = (
        focused and previous_page and previous_page is not page and previous_page.isAncestorOf(focused)
    )
    stack.setCurrentWidget(page)
    if had_focus:
        focus_target.setFocus()


def wrap_in_widget(layout: QLayout) -> QWidget:
    """Return a new plain widget that owns `layout`."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def wrap_in_scroll_area(layout: QLayout, accessible_name: Text) -> QScrollArea:
    """Return a vertically scrolling area that contains `layout`."""
    area = QScrollArea()
    content = wrap_in_widget(layout)
    content.setObjectName("scrolled")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setAccessibleName(str(accessible_name))
    return area


class Card(QFrame):
    """A frame with the theme's card background and a rounded border."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
