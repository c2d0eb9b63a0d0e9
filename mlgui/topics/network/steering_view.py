"""Autonomous driving's plots: the road, the camera's image, the outputs, the cost and the weights."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.builtin.driving_simulator import CAMERA_SHAPE, ROAD_HALF_WIDTH
from mlgui.models.network_training import TrainingState
from mlgui.plots.bars import make_histogram_boxes
from mlgui.plots.image_grid import make_image_drawing, tile_images
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Area, CachedLayer, Curve, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.steering import (
    DIRECTIONS,
    DrivingDataset,
    DrivingState,
    SteeringPrediction,
    SteeringSettings,
    encode_steering,
    predict_steering,
)
from mlgui.views.scene_view import Caption, SceneView

type SteeringSnapshot = Snapshot[SteeringSettings, DrivingDataset, DrivingState]

FORMULA = r"x \in \mathbb{R}^{400} \to h_\Theta(x) \in \mathbb{R}^{15}"
# Polygons as complex numbers, for a car at 0 that heads along the x axis.
CAR_OUTLINE: Array = 0.075 * np.array([1.2, -0.7 + 0.6j, -0.3, -0.7 - 0.6j])
FIELD_OF_VIEW: Array = 0.3 * np.array([0, 1 + 1.3j, 1 - 1.3j, 0])
ROAD_POINT_COUNT = 200
MAX_DRAWN_POSITION_COUNT = 600
MAX_WEIGHT_IMAGE_COUNT = 16
EPOCHS_PER_POSITION = 6  # during training, before the car is shown at the next training image


class SteeringView(SceneView[SteeringSnapshot]):
    left_width_percent = 58
    top_height_percent = 66
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("A generated road"))
        self.camera_plot = Plot(msg("What the camera sees"), "20 × 20")
        self.output_plot = Plot(msg("Outputs"))
        self.cost_plot = Plot(msg("Cost"))
        self.weight_plot = Plot(msg("Hidden units' weights"))
        self.side_plots = [self.camera_plot, self.output_plot]
        self.lower_plots = [self.cost_plot, self.weight_plot]

    def draw_snapshot(self, snapshot: SteeringSnapshot) -> Caption:
        road = snapshot.problem.road
        is_driving = snapshot.state.move_count > 0
        state = snapshot.state if is_driving else _move_to_training_position(snapshot.problem, snapshot.state)
        prediction = predict_steering(road, snapshot.settings, state)
        self.main_plot.set_title(msg("The network drives") if is_driving else msg("It learns from a driver"))
        self._draw_road(snapshot, state)
        pixels = (255 * prediction.image.clip(0, 1)).astype(np.uint8)
        self.camera_plot.draw(make_image_drawing(pixels, smooth=False))
        self._draw_outputs(
            prediction, road.compute_steering(np.array(state.position), np.array(state.heading))
        )
        self._draw_costs(snapshot)
        self._draw_weights(state.training)

        if is_driving:
            text = msg("It steers by the peak of its outputs, with no help from the driver.")
        else:
            text = msg("Each image comes with the driver's direction as y.")
        readouts = [
            (msg("Cost J"), format_number(state.training.cost)),
            (msg("Lap on the road"), f"{state.on_road_fraction:.0%}"),
        ]
        return Caption(FORMULA, [text], readouts)

    def _draw_road(self, snapshot: SteeringSnapshot, state: DrivingState) -> None:
        """Draw the path up to `snapshot.step`, and the car at the position of `state`."""
        problem = snapshot.problem
        path_x = snapshot.metrics.get_series("x")[: snapshot.step + 1]
        path_y = snapshot.metrics.get_series("y")[: snapshot.step + 1]
        marks = [
            CachedLayer(problem, lambda: _make_road_marks(problem)),
            Curve(
                *_split_complex(state.position + state.heading * FIELD_OF_VIEW), "ink", width=1, dashed=True
            ),
            Curve(path_x, path_y),
            Area(*_split_complex(state.position + state.heading * CAR_OUTLINE), "ink"),
        ]
        legend = [
            LegendEntry(msg("where a training image was taken"), "accent"),
            LegendEntry(msg("the network's drive"), "model", "line"),
        ]
        axis = Axis("", (-1.42, 1.42))
        drawing = Drawing(marks, axis, axis, aspect_ratio=1, hide_axes=True)
        self.main_plot.draw(drawing, legend, msg("a generated road"))

    def _draw_outputs(self, prediction: SteeringPrediction, driver_steering: Array) -> None:
        half_width = (DIRECTIONS[1] - DIRECTIONS[0]) / 2
        bin_edges = np.append(DIRECTIONS - half_width, DIRECTIONS[-1] + half_width)
        marks = [
            *make_histogram_boxes(bin_edges, prediction.outputs, "model", 0.8),
            Curve(DIRECTIONS, encode_steering(driver_steering), "accent", width=2, dashed=True),
            Rule(x=prediction.steering, colour="ink", dashed=False),
        ]
        ticks: dict[float, Text] = {-0.9: msg("left"), 0: msg("straight"), 0.9: msg("right")}
        drawing = Drawing(marks, Axis("", (-1.1, 1.1), ticks=ticks), Axis("", (0, 1.05), ticks={}))
        self.output_plot.draw(drawing, hint=msg("dashed: the driver"))

    def _draw_costs(self, snapshot: SteeringSnapshot) -> None:
        costs = snapshot.metrics.get_series("cost")[: snapshot.state.training.epoch_count + 1]
        x_axis = Axis(msg("Pass"), (0, max(1, snapshot.settings.epoch_count)), integer_ticks=True)
        y_axis = Axis("J(Θ)", (0, round_up(costs[0])))
        self.cost_plot.draw(Drawing([Curve(np.arange(len(costs)), costs, name="J")], x_axis, y_axis))

    def _draw_weights(self, training: TrainingState) -> None:
        """Draw each hidden unit's input weights as an image, scaled so that 0 is mid-grey."""
        weights = training.network.get_weight_matrices(training.theta)[0][1:, :MAX_WEIGHT_IMAGE_COUNT].T
        max_weights: Array = np.abs(weights).max(axis=1, keepdims=True)
        images = (127.5 + 127 * weights / (max_weights + 1e-9)).reshape(-1, *CAMERA_SHAPE)
        column_count = min(len(images), 3) if len(images) <= 6 else 6
        self.weight_plot.draw(make_image_drawing(tile_images(images, column_count, 255)))


def _split_complex(points: Array) -> tuple[Array, Array]:
    return points.real, points.imag


def _move_to_training_position(problem: DrivingDataset, state: DrivingState) -> DrivingState:
    """Return `state` with the car where a training image was taken, heading along the road."""
    index = state.training.epoch_count // EPOCHS_PER_POSITION % len(problem.positions)
    position = problem.positions[index]
    _, heading = problem.road.compute_centre_line(np.angle(position))
    return state._replace(position=position, heading=complex(heading))


def _make_road_marks(problem: DrivingDataset) -> list[Mark]:
    centre_line, headings = problem.road.compute_centre_line(np.linspace(0, 2 * np.pi, ROAD_POINT_COUNT))
    normals = 1j * ROAD_HALF_WIDTH * headings
    inner_edge = centre_line + normals
    outer_edge = centre_line - normals
    return [
        Area(*_split_complex(np.append(inner_edge, outer_edge[::-1])), "border"),
        Curve(*_split_complex(inner_edge), "muted", width=2),
        Curve(*_split_complex(outer_edge), "muted", width=2),
        Points(*_split_complex(problem.positions[:MAX_DRAWN_POSITION_COUNT]), "accent", size=4),
    ]
