"""Autonomous driving: a network learns to steer from camera images, and then drives a lap.

Positions are complex numbers x + iy, and headings are complex numbers of modulus 1.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting, ToggleSetting
from mlgui.data.builtin.driving_simulator import MAX_CURVATURE, ROAD_HALF_WIDTH, Road
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.convergence import Fix, find_fix
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.models.network_training import ITERATIONS, Trainer, TrainingState

DIRECTIONS: Array = np.linspace(-1, 1, 15)  # the steering value of each output unit, from left to right
TARGET_WIDTH = 0.2  # of the Gaussian around the driver's steering value
PEAK_RADIUS = 2  # the output units on each side of the largest that are averaged with it
MID_GREY = 0.5  # subtracted from every pixel
RENDER_CHUNK_SIZE = 200  # images between cancellation points
MAX_RECOVERY_OFFSET = 1.2  # half widths of the road, from the centre line
MAX_RECOVERY_ANGLE = 0.45  # radians, from the road's heading
MOVE_COUNT = 300
MOVE_LENGTH = 0.026  # `MOVE_COUNT` moves are about one lap
MAX_OFFSET = 2.5  # half widths from the centre line, at which the drive ends
MIN_ON_ROAD_FRACTION = 0.97  # of `MOVE_COUNT`, for a lap to count as complete


class SteeringSettings(SceneSettings):
    image_count = NumberSetting(
        key="images",
        symbol="m",
        label=msg("Training images m"),
        help=msg("Camera images, each with what the driver did."),
        default=60,
        slider_range=(3, 2000),
        limits=(1, 50_000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.DATA,
    )
    includes_recovery = ToggleSetting(
        key="recovery",
        label=msg("Show it off-centre views"),
        help=msg("A good driver never strays, so without these it never sees how to get back."),
        default=True,
        invalidates=Invalidates.DATA,
    )
    hidden_unit_count = NumberSetting(
        key="hidden",
        label=msg("Hidden units"),
        help=msg("Each looks at the whole image."),
        default=6,
        slider_range=(1, 16),
        limits=(1, 200),
        is_integer=True,
        invalidates=Invalidates.START,
    )
    epoch_count = replace(
        ITERATIONS,
        label=msg("Training passes"),
        default=40,
        slider_range=(1, 300),
        location=ControlLocation.MAIN,
        invalidates=Invalidates.START,
    )
    camera_noise = replace(
        shared_settings.NOISE,
        key="camera_noise",
        help=msg("Grain on every image."),
        default=0.08,
        location=ControlLocation.MAIN,
    )


@dataclass(frozen=True, eq=False)
class DrivingDataset:
    road: Road
    positions: Array  # (m,) where each image was taken
    X: Array  # (m, 400) the images, minus `MID_GREY`
    steering: Array  # (m,) the driver's steering value, from −1 to 1


class DrivingState(NamedTuple):
    training: TrainingState
    position: complex
    heading: complex
    move_count: int = 0
    off_road_move_count: int = 0
    offset: float = 0.0  # half widths from the centre line

    @property
    def on_road_fraction(self) -> float:
        """The fraction of a whole lap that has been driven on the road."""
        return (self.move_count - self.off_road_move_count) / MOVE_COUNT


class SteeringPrediction(NamedTuple):
    image: Array  # of `CAMERA_SHAPE`
    outputs: Array  # h(x), like `DIRECTIONS`
    steering: float  # the mean of `DIRECTIONS` around the largest output, weighted by `outputs`


type SteeringResult = RunResult[SteeringSettings, DrivingDataset, DrivingState]


def encode_steering(steering: Array) -> Array:
    """Return the target outputs (..., 15): a Gaussian over `DIRECTIONS`, centred on each of `steering`."""
    distances: Array = (DIRECTIONS - steering[..., None]) / TARGET_WIDTH
    targets: Array = np.exp(-(distances**2))
    return targets


def predict_steering(road: Road, settings: SteeringSettings, state: DrivingState) -> SteeringPrediction:
    """Render the camera's image at the car's position, and pass it through the network."""
    rng = np.random.default_rng([settings.seed, 2, state.move_count])
    network = state.training.network
    image = road.render_camera_images(
        np.array([state.position]), np.array([state.heading]), rng, settings.camera_noise
    )[0]
    z = network.compute_scores(state.training.theta, image.reshape(1, -1) - MID_GREY)
    h: Array = network.compute_hypothesis(z)[0]
    is_near_peak: Array = np.abs(np.arange(len(h)) - h.argmax()) <= PEAK_RADIUS
    weights: Array = np.where(is_near_peak, h + 1e-12, 0)  # their sum is positive even if h underflows
    return SteeringPrediction(image, h, float(weights @ DIRECTIONS / weights.sum()))


def _move_car(road: Road, settings: SteeringSettings, state: DrivingState) -> DrivingState:
    """Turn as the network predicts, and advance by `MOVE_LENGTH`."""
    steering = predict_steering(road, settings, state).steering
    heading = state.heading * np.exp(-1j * steering * MAX_CURVATURE * MOVE_LENGTH)
    position = state.position + MOVE_LENGTH * heading
    offset = float(road.compute_lateral_offset(np.array(position)))
    off_road_move_count = state.off_road_move_count
    if abs(offset) > 1:
        off_road_move_count += 1
    return DrivingState(state.training, position, heading, state.move_count + 1, off_road_move_count, offset)


def _create_trainer(problem: DrivingDataset, settings: SteeringSettings) -> Trainer:
    """Return a trainer with an empty holdout set, since the drive is the test."""
    network = Network((problem.X.shape[1], settings.hidden_unit_count, len(DIRECTIONS)))
    Y = encode_steering(problem.steering).astype(np.float32)
    objective = NetworkCost(network, problem.X, Y, lam=0.5)
    return Trainer(objective, problem.X[:0], Y[:0], "adam", alpha=0.02, batch_size=32, seed=settings.seed)


class SteeringScene(Scene[SteeringSettings, DrivingDataset, DrivingState]):
    """The first steps are the epochs of training, and the rest are the moves of the drive."""

    info = SceneInfo(
        title=msg("Steering"),
        question=msg("Can it learn to drive by watching?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.network.steering_view:SteeringView",
    )
    settings_class = SteeringSettings
    data_requirements = DataRequirements(())
    playback = PlaybackOptions(steps_per_second=18.0, supports_resume=False)
    result_keys = ("cost", "on_road")

    def prepare_problem(self, dataset: Dataset, settings: SteeringSettings) -> DrivingDataset:
        m = settings.image_count
        rng = np.random.default_rng(settings.seed)
        road = Road.from_random_phases(rng)
        positions, headings = road.compute_centre_line(2 * np.pi * rng.random(size=(m,)))
        if settings.includes_recovery:
            offsets = rng.uniform(-MAX_RECOVERY_OFFSET, MAX_RECOVERY_OFFSET, m)
            angles = rng.uniform(-MAX_RECOVERY_ANGLE, MAX_RECOVERY_ANGLE, m)
            positions = positions + 1j * headings * ROAD_HALF_WIDTH * offsets
            headings = headings * np.exp(1j * angles)
        images = [
            road.render_camera_images(positions[rows], headings[rows], rng, settings.camera_noise)
            for rows in iterate_cancellable(iterate_chunks(m, RENDER_CHUNK_SIZE))
        ]
        X: Array = np.concatenate(images).reshape(m, -1) - MID_GREY
        return DrivingDataset(
            road, positions, X.astype(np.float32), road.compute_steering(positions, headings)
        )

    def get_max_step_count(self, problem: DrivingDataset, settings: SteeringSettings) -> int:
        return settings.epoch_count + MOVE_COUNT

    def create_initial_state(
        self, problem: DrivingDataset, settings: SteeringSettings, previous: DrivingState | None
    ) -> DrivingState:
        trainer = _create_trainer(problem, settings)
        theta = trainer.objective.network.initialise_weights(np.random.default_rng([settings.seed, 1]))
        position, heading = problem.road.compute_centre_line(np.array(0.0))
        return DrivingState(trainer.create_state(theta), complex(position), complex(heading))

    def iterate_states(
        self, problem: DrivingDataset, settings: SteeringSettings, state: DrivingState
    ) -> Iterator[DrivingState | None]:
        epochs = _create_trainer(problem, settings).iterate_epochs(state.training)
        while state.training.epoch_count < settings.epoch_count:
            training = next(epochs)
            if training is None:
                yield None
            else:
                state = state._replace(training=training)
                yield state
        while state.move_count < MOVE_COUNT and abs(state.offset) < MAX_OFFSET:
            state = _move_car(problem.road, settings, state)
            yield state

    def get_step_metrics(self, state: DrivingState) -> Mapping[str, float]:
        return {"cost": state.training.cost, "x": state.position.real, "y": state.position.imag}

    def compute_results(
        self, problem: DrivingDataset, settings: SteeringSettings, state: DrivingState
    ) -> Mapping[str, Any]:
        return {"cost": state.training.cost, "on_road": state.on_road_fraction}

    def diagnose_run(self, result: SteeringResult) -> list[Finding]:
        """If the car leaves the road, try resetting each setting to its default, and then all of them."""
        on_road_fraction = result.final_state.on_road_fraction
        if on_road_fraction > MIN_ON_ROAD_FRACTION:
            return []

        def run_trial(fix: Fix) -> Fix | None:
            return fix if result.rerun_with(fix).final_state.on_road_fraction > MIN_ON_ROAD_FRACTION else None

        defaults = {key: setting.default for key, setting in SteeringSettings.declarations.items()}
        candidates = [*({key: default} for key, default in defaults.items()), defaults]
        fix = find_fix(result.settings.to_dict(), candidates, run_trial)
        title = msg("it leaves the road")
        if fix is None:
            message = msg(
                "It stays on the road for {share:.0%} of the lap. Try more images.", share=on_road_fraction
            )
            return [Finding(FindingCode.OFF_ROAD, title, message)]
        message = msg(
            "It stays on the road for {share:.0%} of the lap. With {changes}, it gets round.",
            share=on_road_fraction,
            changes=[result.describe_setting(key, value) for key, value in fix.items()],
        )
        return [Finding(FindingCode.OFF_ROAD, title, message, fix, msg("Use those settings"))]
