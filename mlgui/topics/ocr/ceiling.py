"""Ceiling analysis: replace each stage with the ground truth in turn, and measure the pipeline's F-score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import run_to_last_state
from mlgui.base.messages import Text, msg
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, NamedNumbersSetting, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.images import make_image_table
from mlgui.data.requirements import DataRequirements
from mlgui.engine.ocr import sequence_decoder, word_recognition
from mlgui.engine.ocr.architectures import ALPHABET, OFF_CENTRE, SPACE
from mlgui.engine.ocr.evaluation import WordCounts, count_words
from mlgui.engine.ocr.text_detection import Region
from mlgui.engine.ocr.word_recognition import LineRecognition, Strip, Word
from mlgui.topics.ocr.pipeline import PipelineState, iterate_pipeline
from mlgui.topics.ocr.problem import OcrProblem, load_models
from mlgui.topics.ocr.settings import RecognitionSettings

type StageRows = Sequence[tuple[Text, float]]  # each stage's name, and the accuracy in per cent

PHOTO_SIZE = (400, 240)  # width and height, in pixels
LINE_COUNT = 5  # of text in a photo
CAP_HEIGHT_RANGE = (8, 26)  # pixels
# The last stage that is replaced with the ground truth, by its key in the results.
STAGE_LABELS = {
    "overall": msg("As it is"),
    "detection": msg("Text detection"),
    "segmentation": msg("Segmentation"),
    "recognition": msg("Character recognition"),
}
FACE_RECOGNITION_STAGES: StageRows = (  # the course's example
    (msg("Overall system"), 85),
    (msg("Background"), 85.1),
    (msg("Face detection"), 91),
    (msg("Eyes"), 95),
    (msg("Nose"), 96),
    (msg("Mouth"), 97),
    (msg("Classifier"), 100),
)


class CeilingSettings(RecognitionSettings):
    photo_count = NumberSetting(
        key="photos",
        label=msg("Generated photos"),
        help=msg("How many photos to measure on. More give steadier figures."),
        default=40,
        slider_range=(2, 120),
        limits=(1, 5000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.START,
    )
    # Declared again, so that their controls follow that of `photo_count`.
    stride = RecognitionSettings.stride
    scale_step = RecognitionSettings.scale_step
    threshold = RecognitionSettings.threshold
    expansion = RecognitionSettings.expansion
    decoder = RecognitionSettings.decoder
    custom_stages = NamedNumbersSetting[None](
        key="stages",
        label=msg("Your pipeline"),
        help=msg("Each stage, with the accuracy in per cent once it and those before it are perfect."),
        default=None,
        is_user_content=True,
        limits=(0, 100),
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )

    @property
    def table_rows(self) -> StageRows:
        """`custom_stages`, or the course's example if there are none."""
        return self.custom_stages or FACE_RECOGNITION_STAGES


class EvaluatedPhoto(NamedTuple):
    pixels: Array
    actual_words: tuple[Word, ...]
    predicted_words: tuple[Word, ...]  # by the unmodified pipeline
    word_counts: Array  # (stage count, 3) the fields of `WordCounts`, for each of `STAGE_LABELS`


class CeilingState(NamedTuple):
    photo_count: int
    word_counts: Array  # the sum of the photos' `word_counts`
    latest_photo: EvaluatedPhoto

    @property
    def f_scores(self) -> list[float]:
        """The F-score for each of `STAGE_LABELS`."""
        return [WordCounts(*row).f_score for row in self.word_counts.tolist()]

    @property
    def actual_word_count(self) -> int:
        return WordCounts(*self.word_counts[0].tolist()).actual


def find_best_stage(accuracies: Sequence[float]) -> int | None:
    """Return the index of the accuracy that exceeds its predecessor most, or None if none does."""
    gains = np.diff(accuracies)
    return int(gains.argmax()) + 1 if gains.max(initial=0) > 0 else None


def _recognise_with_true_cuts(strip: Strip, cuts: Array, uses_viterbi: bool) -> LineRecognition:
    """Classify the segments of `strip` between `cuts`, which are x coordinates in the photo."""
    columns = strip.convert_x_to_columns(cuts)
    if uses_viterbi:
        segmentation = sequence_decoder.decode_viterbi(
            columns, np.ones(len(columns)), strip.probabilities, load_models().bigrams, max_skipped=0
        )
    else:
        segmentation = sequence_decoder.classify_segments(columns, strip.probabilities)
    return word_recognition.assemble_words(strip, segmentation)


def _recognise_with_true_labels(strip: Strip, cuts: Array, text: str) -> LineRecognition:
    """Label the segments between `cuts` with the characters of `text`, each with probability 1."""
    labels = np.array([ALPHABET.find(character) if character.isalnum() else SPACE for character in text])
    segmentation = sequence_decoder.Segmentation(
        strip.convert_x_to_columns(cuts), labels, np.eye(OFF_CENTRE)[labels], np.ones(len(labels))
    )
    return word_recognition.assemble_words(strip, segmentation)


def _evaluate_photo(settings: CeilingSettings, photo_index: int) -> EvaluatedPhoto:
    """Generate a photo from the seed and `photo_index`, and count the words that each variant recognises."""
    from mlgui.data.synthetic_images import bundled_assets, training_images  # deferred, for a fast start-up

    rng = np.random.default_rng([settings.seed, photo_index])
    cap_heights = rng.uniform(*CAP_HEIGHT_RANGE, LINE_COUNT).tolist()
    image, lines = training_images.generate_sign_image(
        bundled_assets.load_assets(), rng, PHOTO_SIZE, cap_heights, keep_inside=True
    )
    problem = OcrProblem(make_image_table(np.asarray(image)))
    actual_words: list[Word] = []
    with_true_regions = []
    with_true_cuts = []
    with_true_labels = []
    for line in lines:
        region = Region(line.boundaries[0], line.boundaries[-1], line.y, line.slope, line.cap_height)
        strip = problem.scan_region(region)
        actual_words += word_recognition.make_ground_truth_words(region, line.text, line.boundaries)
        with_true_regions.append(word_recognition.decode_strip(load_models(), strip, settings.uses_viterbi))
        with_true_cuts.append(_recognise_with_true_cuts(strip, line.boundaries, settings.uses_viterbi))
        with_true_labels.append(_recognise_with_true_labels(strip, line.boundaries, line.text))
    unmodified = run_to_last_state(PipelineState(), iterate_pipeline(problem, settings, PipelineState()))
    words_by_stage = [
        unmodified.words,
        *map(word_recognition.select_words, (with_true_regions, with_true_cuts, with_true_labels)),
    ]
    word_counts = np.array([count_words(words, actual_words) for words in words_by_stage])
    return EvaluatedPhoto(problem.photo.pixels, tuple(actual_words), unmodified.words, word_counts)


class CeilingScene(Scene[CeilingSettings, None, CeilingState]):
    info = SceneInfo(
        title=msg("Ceiling analysis"),
        question=msg("Which stage is worth working on?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.ocr.ceiling_view:CeilingView",
    )
    settings_class = CeilingSettings
    data_requirements = DataRequirements(())
    result_keys = ("f_scores", "best_stage", "table_best_stage")

    def prepare_problem(self, dataset: Dataset, settings: CeilingSettings) -> None:
        return None

    def get_max_step_count(self, problem: None, settings: CeilingSettings) -> int:
        return settings.photo_count - 1

    def create_initial_state(
        self, problem: None, settings: CeilingSettings, previous: CeilingState | None
    ) -> CeilingState:
        photo = _evaluate_photo(settings, 0)
        return CeilingState(1, photo.word_counts, photo)

    def iterate_states(
        self, problem: None, settings: CeilingSettings, state: CeilingState
    ) -> Iterator[CeilingState]:
        for photo_index in range(state.photo_count, settings.photo_count):
            photo = _evaluate_photo(settings, photo_index)
            state = CeilingState(photo_index + 1, state.word_counts + photo.word_counts, photo)
            yield state

    def compute_results(
        self, problem: None, settings: CeilingSettings, state: CeilingState
    ) -> Mapping[str, Any]:
        rows = settings.table_rows
        best_index = find_best_stage(state.f_scores)
        best_row_index = find_best_stage([accuracy for _, accuracy in rows])
        return {
            "f_scores": dict(zip(STAGE_LABELS, state.f_scores, strict=True)),
            "best_stage": None if best_index is None else list(STAGE_LABELS)[best_index],
            "table_best_stage": None if best_row_index is None else str(rows[best_row_index][0]),
        }
