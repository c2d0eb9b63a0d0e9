"""Pedestrian detection: train a sliding-window detector, scan a generated street, and merge the boxes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import msg
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.ocr.boxes import compute_iou
from mlgui.engine.ocr.pedestrian_detector import WINDOW_SHAPE, find_detections, merge_detections
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.sliding_window import ScoreMap, scan_windows
from mlgui.topics.ocr.detector_trainer import ROUND_COUNT, DetectorTrainer
from mlgui.topics.ocr.heat_map import ImageTransition, render_scores
from mlgui.topics.ocr.problem import MAX_CACHED_SCORE_MAP_COUNT
from mlgui.topics.ocr.settings import SCALE_STEP, STRIDE, THRESHOLD, WINDOW

STREET_SIZE = (560, 340)  # width and height, in pixels
PERSON_COUNT = 6
MIN_PERSON_HEIGHT = 58  # pixels
MAX_HEIGHT_RATIO = 2.2  # to `MIN_PERSON_HEIGHT`; heights are log-uniform
MIN_STREET_SIDE = 1.7 * WINDOW_SHAPE[0]  # pixels, at the largest zoom
MIN_MATCH_IOU = 0.5


class PedestriansSettings(SceneSettings):
    street_number = NumberSetting(
        key="street",
        label=msg("Street number"),
        help=msg("Which generated street to search. None of them is trained on."),
        default=1,
        slider_range=(1, 20),
        limits=(0, 10**6),
        is_integer=True,
    )
    stride = STRIDE
    scale_step = replace(SCALE_STEP, default=1.2)
    threshold = replace(THRESHOLD, default=0.8, invalidates=Invalidates.VIEW)
    training_image_count = NumberSetting(
        key="training_streets",
        label=msg("Training streets"),
        help=msg("Each has three people of the right size, and over a thousand windows with nobody."),
        default=60,
        slider_range=(1, 150),
        limits=(1, 2000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.DATA,
    )
    window = WINDOW


class StreetImage(NamedTuple):
    photo: Pyramid
    person_boxes: Array  # (k, 4)


@lru_cache(4)
def generate_street(street_number: int) -> StreetImage:
    """Return a test image that depends only on `street_number`."""
    from mlgui.data.synthetic_images import pedestrians  # deferred, for a fast start-up

    rng = np.random.default_rng([2, street_number])
    heights = MIN_PERSON_HEIGHT * MAX_HEIGHT_RATIO ** rng.random(PERSON_COUNT)
    pixels, boxes = pedestrians.generate_street_image(rng, STREET_SIZE, heights.tolist(), zoom=0.9)
    return StreetImage(Pyramid(pixels), boxes)


class PedestriansProblem:
    """The detector's trainer, with a cache of the trained detector's score maps."""

    def __init__(self, trainer: DetectorTrainer) -> None:
        self.trainer = trainer
        self.scan_street = lru_cache(MAX_CACHED_SCORE_MAP_COUNT)(self._scan_street)

    def _scan_street(self, street_number: int, zoom: float, stride: int) -> ScoreMap:
        photo = generate_street(street_number).photo
        return scan_windows(self.trainer.train_detector(), photo, zoom, stride, check_cancellation)


class PedestriansState(NamedTuple):
    round_count: int = 0  # of training
    score_maps: tuple[ScoreMap, ...] = ()  # one per zoom scanned so far
    is_merged: bool = False


def list_street_zooms(settings: PedestriansSettings) -> list[float]:
    """Return the zooms at which the street is scanned, largest first."""
    return generate_street(settings.street_number).photo.list_zooms(settings.scale_step, MIN_STREET_SIDE)


def evaluate_detections(settings: PedestriansSettings, state: PedestriansState) -> tuple[Array, Array]:
    """Return the merged boxes with their scores (k, 5), and whether each is a true positive (k,).

    A true positive matches a person whom no earlier box matches.
    """
    detections = merge_detections(find_detections(state.score_maps, settings.threshold))
    person_boxes = generate_street(settings.street_number).person_boxes
    is_match = compute_iou(detections[:, :4], person_boxes) > MIN_MATCH_IOU
    is_first_match = is_match & (is_match.cumsum(axis=0) == 1)
    return detections, np.asarray(is_first_match.any(axis=1))


class PedestriansScene(Scene[PedestriansSettings, PedestriansProblem, PedestriansState, ImageTransition]):
    info = SceneInfo(
        title=msg("Pedestrians"),
        question=msg("Can the same sliding window find people?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.ocr.pedestrians_view:PedestriansView",
    )
    settings_class = PedestriansSettings
    data_requirements = DataRequirements(())
    result_keys = ("people", "found", "missed", "false_alarms")
    playback = PlaybackOptions(
        steps_per_second=1.0, supports_resume=False, animates_steps=True, transition_seconds=0.9
    )

    def prepare_problem(self, dataset: Dataset, settings: PedestriansSettings) -> PedestriansProblem:
        return PedestriansProblem(DetectorTrainer(settings.seed, settings.training_image_count))

    def get_max_step_count(self, problem: PedestriansProblem, settings: PedestriansSettings) -> int:
        return ROUND_COUNT + len(list_street_zooms(settings)) + 1

    def create_initial_state(
        self, problem: PedestriansProblem, settings: PedestriansSettings, previous: PedestriansState | None
    ) -> PedestriansState:
        return PedestriansState()

    def iterate_states(
        self, problem: PedestriansProblem, settings: PedestriansSettings, state: PedestriansState
    ) -> Iterator[PedestriansState]:
        for round_count in range(state.round_count + 1, ROUND_COUNT + 1):
            problem.trainer.train_rounds(round_count)
            yield PedestriansState(round_count)
        score_maps = state.score_maps
        for zoom in list_street_zooms(settings)[len(score_maps) :]:
            score_maps = (*score_maps, problem.scan_street(settings.street_number, zoom, settings.stride))
            yield PedestriansState(ROUND_COUNT, score_maps)
        if not state.is_merged:
            yield PedestriansState(ROUND_COUNT, score_maps, is_merged=True)

    def compute_plot_data(
        self, problem: PedestriansProblem, settings: PedestriansSettings, state: PedestriansState
    ) -> ImageTransition:
        images = render_scores(generate_street(settings.street_number).photo, state.score_maps)
        return ImageTransition(images.after, images.after) if state.is_merged else images

    def compute_results(
        self, problem: PedestriansProblem, settings: PedestriansSettings, state: PedestriansState
    ) -> Mapping[str, Any]:
        detections, is_true_positive = evaluate_detections(settings, state)
        found_count = is_true_positive.sum()
        return {
            "people": [{"box": detection[:4].round(1), "score": detection[4]} for detection in detections],
            "found": found_count,
            "missed": len(generate_street(settings.street_number).person_boxes) - found_count,
            "false_alarms": len(detections) - found_count,
        }
