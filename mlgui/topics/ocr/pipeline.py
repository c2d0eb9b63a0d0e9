"""The whole pipeline: detect text, split it into characters, and classify them."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, VectorSetting
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.convergence import Fix, find_fix
from mlgui.engine.ocr import text_detection, word_recognition
from mlgui.engine.ocr.sliding_window import ScoreMap
from mlgui.engine.ocr.text_detection import Region
from mlgui.engine.ocr.word_recognition import LineRecognition, Word
from mlgui.topics.ocr.heat_map import ImageTransition, render_masks, render_scores
from mlgui.topics.ocr.photo_scene import PhotoScene
from mlgui.topics.ocr.problem import OcrProblem, load_models
from mlgui.topics.ocr.settings import WINDOW, RecognitionSettings

MIN_PHOTO_SIDE = 14  # pixels; the photo is reduced until one letter would fill it
# Text counts as missed if the default settings recognise so many more letters, in confident words.
MIN_MISSED_LETTER_COUNT = 3
MIN_MISSED_FRACTION = 0.15
MIN_WORD_CONFIDENCE = 0.9


class PipelineSettings(RecognitionSettings):
    window = WINDOW
    selected_point = VectorSetting[None](
        key="follow",
        label=msg("Region to follow"),
        help=msg("The x and y of a point in or near the region whose characters are shown."),
        default=None,
        length=2,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


class PipelineStage(IntEnum):
    """`SCAN` has one step per zoom, and each other stage has one step."""

    SCAN = 0
    THRESHOLD = 1
    EXPANSION = 2
    REGIONS = 3
    SPLITS = 4
    CHARACTERS = 5
    WORDS = 6


class PipelineState(NamedTuple):
    stage: PipelineStage = PipelineStage.SCAN
    score_maps: tuple[ScoreMap, ...] = ()  # one per zoom scanned so far
    regions: tuple[Region, ...] = ()
    narrow_regions: tuple[Region, ...] = ()  # rejected for their aspect ratio
    recognitions: tuple[LineRecognition, ...] = ()  # one per entry of `regions`
    words: tuple[Word, ...] = ()

    @property
    def window_count(self) -> int:
        """The number of windows scored so far."""
        return sum(score_map.scores.size for score_map in self.score_maps)


type PipelineResult = RunResult[PipelineSettings, OcrProblem, PipelineState]


def list_pipeline_zooms(problem: OcrProblem, settings: RecognitionSettings) -> list[float]:
    """Return the zooms at which the photo is scanned, largest first."""
    return problem.photo.list_zooms(settings.scale_step, MIN_PHOTO_SIDE)


def iterate_pipeline(
    problem: OcrProblem, settings: RecognitionSettings, state: PipelineState
) -> Iterator[PipelineState | None]:
    """Yield the state after each step that follows `state`. None is a cancellation point."""
    for zoom in list_pipeline_zooms(problem, settings)[len(state.score_maps) :]:
        state = state._replace(score_maps=(*state.score_maps, problem.scan_photo(zoom, settings.stride)))
        yield state
    for stage in list(PipelineStage)[state.stage + 1 :]:
        state = state._replace(stage=stage)
        if stage is PipelineStage.REGIONS:
            candidates = [
                region
                for score_map in state.score_maps
                for region in text_detection.find_regions(
                    score_map, settings.threshold, settings.dilation_radius
                )
            ]
            state = state._replace(
                regions=tuple(text_detection.select_regions(candidates)),
                narrow_regions=tuple(region for region in candidates if not region.is_wide),
            )
        elif stage is PipelineStage.SPLITS:
            for region in state.regions:
                strip = problem.scan_region(region)
                recognition = word_recognition.decode_strip(load_models(), strip, settings.uses_viterbi)
                state = state._replace(recognitions=(*state.recognitions, recognition))
                yield None
        elif stage is PipelineStage.WORDS:
            state = state._replace(words=tuple(word_recognition.select_words(state.recognitions)))
        yield state


def _count_confident_letters(result: PipelineResult) -> int:
    return sum(len(word.text) for word in result.final_state.words if word.confidence > MIN_WORD_CONFIDENCE)


class PipelineScene(PhotoScene[PipelineSettings, PipelineState, ImageTransition]):
    info = SceneInfo(
        title=msg("Pipeline"),
        question=msg("How does a computer read a sign?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.ocr.pipeline_view:PipelineView",
    )
    settings_class = PipelineSettings
    data_requirements = DataRequirements(
        ("shop", "road", "cafe", "jumble", "chelsea"), is_supervised=False, is_image=True
    )
    result_keys = ("words", "windows", "regions")
    playback = PlaybackOptions(
        steps_per_second=1.0, supports_resume=False, animates_steps=True, transition_seconds=0.9
    )

    def get_max_step_count(self, problem: OcrProblem, settings: PipelineSettings) -> int:
        return len(list_pipeline_zooms(problem, settings)) + PipelineStage.WORDS

    def create_initial_state(
        self, problem: OcrProblem, settings: PipelineSettings, previous: PipelineState | None
    ) -> PipelineState:
        return PipelineState()

    def iterate_states(
        self, problem: OcrProblem, settings: PipelineSettings, state: PipelineState
    ) -> Iterator[PipelineState | None]:
        return iterate_pipeline(problem, settings, state)

    def compute_plot_data(
        self, problem: OcrProblem, settings: PipelineSettings, state: PipelineState
    ) -> ImageTransition:
        if state.stage is PipelineStage.SCAN:
            return render_scores(problem.photo, state.score_maps)
        masks = render_masks(problem.photo, state.score_maps, settings.threshold, settings.dilation_radius)
        if state.stage is PipelineStage.THRESHOLD:
            return ImageTransition(render_scores(problem.photo, state.score_maps).after, masks.before)
        if state.stage is PipelineStage.EXPANSION:
            return masks
        return ImageTransition(masks.after, masks.after)

    def compute_results(
        self, problem: OcrProblem, settings: PipelineSettings, state: PipelineState
    ) -> Mapping[str, Any]:
        return {
            "words": problem.encode_words(state.words),
            "windows": state.window_count,
            "regions": len(state.regions),
        }

    def diagnose_run(self, result: PipelineResult) -> list[Finding] | None:
        """Report missed text if the default settings confidently recognise clearly more letters.

        A photo has no ground truth, so otherwise the run cannot be judged.
        """
        default_changes = result.settings.select_changes(
            {key: setting.default for key, setting in RecognitionSettings.declarations.items()}
        )
        if not default_changes:
            return None
        letter_count = _count_confident_letters(result)
        default_count = _count_confident_letters(result.rerun_with(default_changes))
        if default_count - letter_count < max(MIN_MISSED_LETTER_COUNT, MIN_MISSED_FRACTION * default_count):
            return None

        def run_trial(fix: Fix) -> Fix | None:
            return fix if _count_confident_letters(result.rerun_with(fix)) >= default_count else None

        single_changes = ({key: value} for key, value in default_changes.items())
        fix = find_fix(result.settings.to_dict(), single_changes, run_trial) or default_changes
        evidence = msg(
            "It is sure of {now} letters. With {changes} it is sure of {usually}.",
            now=letter_count,
            changes=[result.describe_setting(key, value) for key, value in fix.items()],
            usually=_count_confident_letters(result.rerun_with(fix)),
        )
        title = msg("text is being missed")
        return [Finding(FindingCode.MISSED_TEXT, title, evidence, fix, msg("Use those settings"))]
