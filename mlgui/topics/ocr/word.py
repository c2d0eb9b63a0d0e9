"""Segmentation and classification of one cropped word."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, msg
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.ocr.word_recognition import (
    LineRecognition,
    Strip,
    decode_strip,
    join_words,
    propose_crop_regions,
)
from mlgui.topics.ocr.photo_scene import PhotoScene
from mlgui.topics.ocr.problem import OcrProblem, load_models
from mlgui.topics.ocr.settings import DECODER, VITERBI_DECODER

MAX_ASPECT_RATIO = 60  # the image's width over its height
MIN_REPORTED_CONFIDENCE = 0.2


class WordSettings(SceneSettings):
    decoder = DECODER
    character_number = NumberSetting[int | None](
        key="character",
        label=msg("Character"),
        help=msg("Whose guesses to show, counting from 1. By default, the least certain one's."),
        default=None,
        slider_range=(1, 200),
        is_integer=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


class WordStage(IntEnum):
    CROP = 0
    SPLITS = 1
    CHARACTERS = 2


class WordState(NamedTuple):
    stage: WordStage  # how much of `recognition` is shown
    recognition: LineRecognition


type TextByDecoder = Mapping[str, str]  # by option of the `decoder` setting


def _apply_decoder(strip: Strip, decoder: str) -> LineRecognition:
    return decode_strip(load_models(), strip, decoder == VITERBI_DECODER)


def recognise_crop(problem: OcrProblem, decoder: str) -> LineRecognition:
    """Return the recognition with the highest priority, among those for several assumed letter heights."""
    recognitions = (
        _apply_decoder(problem.scan_region(region), decoder)
        for region in iterate_cancellable(propose_crop_regions(problem.photo))
    )
    return max(recognitions, key=lambda recognition: join_words(recognition, problem.photo).priority)


class WordScene(PhotoScene[WordSettings, WordState, TextByDecoder]):
    info = SceneInfo(
        title=msg("One word"),
        question=msg("Where does one letter end and the next begin?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.ocr.word_view:WordView",
    )
    settings_class = WordSettings
    data_requirements = DataRequirements(("plaque",), is_supervised=False, is_image=True)
    result_keys = ("words",)
    playback = PlaybackOptions(
        steps_per_second=0.4, supports_resume=False, animates_steps=True, transition_seconds=2.2
    )

    def prepare_problem(self, dataset: Dataset, settings: WordSettings) -> OcrProblem:
        height, width = dataset.table.pixels.shape[:2]
        if width > MAX_ASPECT_RATIO * height:
            raise InputError(
                msg("A word can be at most {limit} times as wide as it is tall.", limit=MAX_ASPECT_RATIO)
            )
        return super().prepare_problem(dataset, settings)

    def get_max_step_count(self, problem: OcrProblem, settings: WordSettings) -> int:
        return len(WordStage) - 1

    def create_initial_state(
        self, problem: OcrProblem, settings: WordSettings, previous: WordState | None
    ) -> WordState:
        return WordState(WordStage.CROP, recognise_crop(problem, settings.decoder))

    def iterate_states(
        self, problem: OcrProblem, settings: WordSettings, state: WordState
    ) -> Iterator[WordState]:
        return (WordState(stage, state.recognition) for stage in WordStage if stage > state.stage)

    def compute_plot_data(
        self, problem: OcrProblem, settings: WordSettings, state: WordState
    ) -> TextByDecoder:
        """Return the text that each decoder finds in the same strip."""
        return {
            decoder: join_words(_apply_decoder(state.recognition.strip, decoder), problem.photo).text
            for decoder in DECODER.options
        }

    def compute_results(
        self, problem: OcrProblem, settings: WordSettings, state: WordState
    ) -> Mapping[str, Any]:
        word = join_words(state.recognition, problem.photo)
        return {"words": problem.encode_words([word] if word.confidence > MIN_REPORTED_CONFIDENCE else [])}
