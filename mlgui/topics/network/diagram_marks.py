"""The marks of a network diagram: draggable weights, and units drawn as images or circles."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, tr
from mlgui.engine.neural_network import Network
from mlgui.plots import primitives
from mlgui.plots.marks import Label, Mark, Tooltip
from mlgui.plots.transform import Scale
from mlgui.plots.viewport import DragHandler, Pointer
from mlgui.topics.network.notation import format_weight_name, get_weight_indices
from mlgui.widgets.theme import ColourRole, get_colour

NEGATIVE_COLOUR = 0  # that of the class y = 0
POSITIVE_COLOUR = 1
EDGE_WIDTHS = (0.7, 1.0, 1.6, 2.4, 3.4, 4.6)  # pixels, from a weight near 0 to `full_scale`
EDGE_HOVER_DISTANCE = 9  # pixels
FULL_SCALE_DRAG_DISTANCE = 60  # pixels that change a weight by `full_scale`
MAX_DRAGGED_WEIGHT = 1e40  # keeps the weights of a diverged run within what the `weights` setting accepts
MAX_IMAGE_SIDE = 64  # pixels
ENLARGED_IMAGE_SIDE = 170


class InteractiveMark(Mark):
    """A mark that receives the presses at which it has the nearest tooltip."""

    def handle_press(self, pointer: Pointer) -> DragHandler | None:
        """Return the handler of the drag that follows, if the mark can be dragged."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class WeightEdges(InteractiveMark):
    """One line for each of k weights. Its width shows the magnitude, and its colour the sign."""

    network: Network
    theta: Array
    indices: Array  # (k,) into `theta`
    endpoints: Array  # (k, 4): x₀, y₀, x₁, y₁
    full_scale: float  # the magnitude that is drawn widest
    on_edit: Callable[[Array], None] | None = None  # receives the whole θ during a drag
    decimals: int = 2  # that a dragged weight is rounded to
    colour: ColourRole | None = None  # overrides the sign's colour

    @classmethod
    def from_positions(
        cls,
        network: Network,
        theta: Array,
        unit_positions: Sequence[Array],
        bias_positions: Sequence[Array],
        full_scale: float,
    ) -> WeightEdges:
        """Connect the drawn units, which are the first of each layer.

        `unit_positions` has (units, 2) for each layer. `bias_positions` has, for each layer after the input,
        where its bias edges start: one point (2,), or one for each unit.
        """
        indices = []
        endpoints = []
        for layer, layer_indices in enumerate(get_weight_indices(network)):
            sources = unit_positions[layer]
            targets = unit_positions[layer + 1]
            bias_starts: Array = np.broadcast_to(bias_positions[layer], targets.shape)
            starts: Array = np.vstack([bias_starts, sources.repeat(len(targets), axis=0)])
            ends: Array = np.tile(targets, (len(sources) + 1, 1))
            indices.append(layer_indices[: len(sources) + 1, : len(targets)].ravel())
            endpoints.append(np.hstack([starts, ends]))
        return cls(network, theta, np.concatenate(indices), np.vstack(endpoints), full_scale)

    def select_weights(self, mask: Array, colour: ColourRole) -> WeightEdges:
        """Return the edges at which `mask`, shaped like θ, is true, drawn in `colour`."""
        is_kept = mask[self.indices]
        return replace(self, indices=self.indices[is_kept], endpoints=self.endpoints[is_kept], colour=colour)

    def make_value_labels(
        self, values: Array, fraction: float, size: int, colour: ColourRole = "ink"
    ) -> list[Mark]:
        """Label each edge with its element of `values`, shaped like θ, at `fraction` of its length."""
        positions = self.endpoints[:, :2] + fraction * (self.endpoints[:, 2:] - self.endpoints[:, :2])
        labels: list[Mark] = []
        for value, (x, y) in zip(values[self.indices].tolist(), positions.tolist(), strict=True):
            text = format_number(float(f"{value:.2g}") if abs(value) < 10 else round(value))
            labels.append(Label(text, x, y, colour, bold=True, inline=True, size=size, background="card"))
        return labels

    def paint(self, painter: QPainter, scale: Scale) -> None:
        weights: Array = np.nan_to_num(self.theta[self.indices])
        magnitudes: Array = np.minimum(np.abs(weights) / self.full_scale, 1)
        width_indices = (magnitudes * (len(EDGE_WIDTHS) - 1) + 0.6).astype(int)
        is_positive = weights > 0
        pixels = self._map_to_pixels(scale)
        # Edges that share a pen are painted in one call, and the widest last.
        for width_index, sign in sorted({*zip(width_indices.tolist(), is_positive.tolist(), strict=True)}):
            sign_colour = POSITIVE_COLOUR if sign else NEGATIVE_COLOUR
            colour = self.colour or (sign_colour if width_index else "faint")
            pen = primitives.make_pen(get_colour(colour, 0.55 + 0.08 * width_index), EDGE_WIDTHS[width_index])
            mask = (width_indices == width_index) & (is_positive == sign)
            primitives.paint_segments(painter, scale, pixels[mask], pen)

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        if not len(self.indices):
            return None
        index, point = self._find_nearest_edge(scale, x, y)
        distance = abs(point - complex(x, y))
        if not distance < EDGE_HOVER_DISTANCE:
            return None
        text = f"{format_weight_name(self.network, index)} = {format_number(self.theta[index])}"
        if self.on_edit:
            text += "\n" + tr("drag up or down")
        return Tooltip(1 + distance, point.real, point.imag, text)  # a unit, at distance 0, takes priority

    def handle_press(self, pointer: Pointer) -> DragHandler | None:
        on_edit = self.on_edit
        if on_edit is None:
            return None
        index, _ = self._find_nearest_edge(pointer.scale, pointer.x, pointer.y)

        def drag_weight(moved: Pointer) -> None:
            theta: Array = np.nan_to_num(self.theta).clip(-MAX_DRAGGED_WEIGHT, MAX_DRAGGED_WEIGHT)
            change = (pointer.y - moved.y) * self.full_scale / FULL_SCALE_DRAG_DISTANCE
            theta[index] = round(theta[index] + change, self.decimals)
            on_edit(theta)

        return drag_weight

    def _map_to_pixels(self, scale: Scale) -> Array:
        """Return `endpoints` in pixels."""
        x = scale.map_x(self.endpoints[:, ::2])
        y = scale.map_y(self.endpoints[:, 1::2])
        return np.stack([x, y], axis=2).reshape(-1, 4)

    def _find_nearest_edge(self, scale: Scale, x: float, y: float) -> tuple[int, complex]:
        """Return the index in θ of the edge nearest to the pixel (x, y), and its nearest point as x + iy."""
        x0, y0, x1, y1 = self._map_to_pixels(scale).T
        pixel = complex(x, y)
        starts: Array = x0 + 1j * y0
        vectors: Array = x1 + 1j * y1 - starts
        points: Array = starts + vectors * ((pixel - starts) / vectors).real.clip(0, 1)
        edge = int(np.abs(points - pixel).argmin())
        return int(self.indices[edge]), complex(points[edge])


@dataclass(frozen=True, eq=False)
class UnitImage(InteractiveMark):
    """A unit, drawn as a square heat map of its activation over the input plane. It enlarges on hover."""

    position: Array  # (2,) its centre
    max_height: float  # as a fraction of the plot's height
    values: Array  # (len(v), len(u)) from −1 to 1
    tooltip_text: Text
    _: KW_ONLY
    on_click: Callable[[], None] | None = None
    is_dimmed: bool = False
    is_enlarged: bool = False

    def paint(self, painter: QPainter, scale: Scale) -> None:
        rect = self._get_rect(scale)
        opacity = np.abs(self.values) * (0.22 if self.is_dimmed else 0.9)
        primitives.paint_heat_map(painter, rect, opacity, (NEGATIVE_COLOUR, POSITIVE_COLOUR), self.values > 0)
        border_colour = get_colour("faint" if self.is_dimmed else "ink")
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(primitives.make_pen(border_colour, 1 if self.is_dimmed else 1.5))
        painter.drawRoundedRect(rect, 2, 2)

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        if not self._get_rect(scale).contains(x, y):
            return None
        inset = replace(self, is_enlarged=True, is_dimmed=False)
        rect = inset._get_rect(scale)
        inner_x = rect.left() if rect.center().x() > scale.width / 2 else rect.right()
        return Tooltip(0, inner_x, rect.center().y(), str(self.tooltip_text), inset)

    def handle_press(self, pointer: Pointer) -> None:
        if self.on_click:
            self.on_click()

    def _get_rect(self, scale: Scale) -> QRectF:
        side = (
            ENLARGED_IMAGE_SIDE if self.is_enlarged else min(MAX_IMAGE_SIDE, self.max_height * scale.height)
        )
        x, y = scale.map_to_pixel(*self.position)
        return primitives.clamp_to_canvas(QRectF(x - side / 2, y - side / 2, side, side), scale)


@dataclass(frozen=True, eq=False)
class TextCircle(InteractiveMark):
    """A circle with text in it: a unit and its value or, with `on_click` and `tooltip_text`, a button."""

    position: Array | tuple[float, float]  # its centre
    text: Text
    _: KW_ONLY
    radius: float  # pixels
    fill_colour: ColourRole = "card"
    fill_opacity: float = 1.0
    border_colour: ColourRole = "ink"  # any that is not a grey is a highlight, and is drawn wider
    font_size: int = 14
    tooltip_text: Text = ""
    on_click: Callable[[], None] | None = None
    x_offset: float = 0.0  # pixels

    def paint(self, painter: QPainter, scale: Scale) -> None:
        centre = self._get_centre(scale)
        border_width = 1.5 if self.border_colour in ("ink", "faint", "muted") else 3
        painter.setPen(primitives.make_pen(get_colour(self.border_colour), border_width))
        # The opaque first fill hides the edges behind a translucent second one.
        for colour in (get_colour("card"), get_colour(self.fill_colour, self.fill_opacity)):
            painter.setBrush(colour)
            painter.drawEllipse(centre, self.radius, self.radius)
        text = str(self.text)
        rect = primitives.compute_text_rect(text, centre.x(), centre.y(), (0.5, 0.5), self.font_size, True)
        primitives.paint_text(painter, rect, text, "ink", self.font_size, True, has_backdrop=False)

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        centre = self._get_centre(scale)
        if not self.tooltip_text or np.hypot(centre.x() - x, centre.y() - y) > self.radius + 1:
            return None
        return Tooltip(0, centre.x(), centre.y(), str(self.tooltip_text), self)

    def handle_press(self, pointer: Pointer) -> None:
        if self.on_click:
            self.on_click()

    def _get_centre(self, scale: Scale) -> QPointF:
        return QPointF(*scale.map_to_pixel(*self.position)) + QPointF(self.x_offset, 0)
