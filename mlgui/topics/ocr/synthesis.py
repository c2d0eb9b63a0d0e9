"""Artificial data synthesis: a character classifier's learning curve with each further augmentation."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, NumberSetting, ToggleSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.bias_variance import make_bias_variance_finding
from mlgui.topics.ocr.synthesis_cache import (
    SAMPLE_IMAGE_COUNT,
    TRAINING_SIZES,
    ClassifierEvaluation,
    SynthesisCache,
    TrainingConfiguration,
)

DEFAULT_HIDDEN_UNIT_COUNT = 48
MAX_UNDERFIT_ACCURACY = 0.8  # on the training set
MIN_ACCURACY_GAIN = 0.03  # on the test set, for more hidden units to count as a fix


class SynthesisSettings(SceneSettings):
    fonts = ToggleSetting(
        key="fonts", label=msg("More fonts"), help=msg("Seven fonts in place of one."), default=True
    )
    backgrounds = ToggleSetting(
        key="backgrounds",
        label=msg("Backgrounds"),
        help=msg("Colours, clutter behind, and neighbouring letters."),
        default=True,
    )
    distortion = ToggleSetting(
        key="distortion",
        label=msg("Affine distortion"),
        help=msg("Shifted, scaled, slanted and thickened."),
        default=True,
    )
    blur = ToggleSetting(
        key="blur", label=msg("Blur"), help=msg("As from a lens out of focus."), default=True
    )
    noise = ToggleSetting(
        key="noise", label=msg("Noise"), help=msg("Random grain on every pixel."), default=True
    )
    feature_kind = ChoiceSetting(
        key="features_from",
        label=msg("Features"),
        help=msg("What the classifier is given. The other choice is drawn dashed."),
        default="gradients",
        options={"gradients": msg("Gradient directions"), "pixels": msg("Raw pixels")},
    )
    hidden_unit_count = NumberSetting(
        key="hidden",
        label=msg("Hidden units"),
        help=msg("With only one or two, the classifier has high bias."),
        default=DEFAULT_HIDDEN_UNIT_COUNT,
        slider_range=(1, 96),
        limits=(1, 1000),
        is_logarithmic=True,
        is_integer=True,
    )

    @property
    def configuration(self) -> TrainingConfiguration:
        """All the enabled augmentations, with `feature_kind`."""
        augmentations = tuple(key for key, toggle in AUGMENTATION_SETTINGS.items() if self.get_value(toggle))
        return TrainingConfiguration(augmentations, self.feature_kind)


# Every toggle enables the augmentation that its key names.
AUGMENTATION_SETTINGS = {
    key: setting
    for key, setting in SynthesisSettings.declarations.items()
    if isinstance(setting, ToggleSetting)
}

type SynthesisState = tuple[ClassifierEvaluation, ...]  # every configuration at one size, then at the next


def list_cumulative_configurations(settings: SynthesisSettings) -> list[TrainingConfiguration]:
    """Return a configuration for each prefix of the enabled augmentations, from none to all."""
    augmentations, feature_kind = settings.configuration
    return [
        TrainingConfiguration(augmentations[:count], feature_kind) for count in range(len(augmentations) + 1)
    ]


def list_configurations(settings: SynthesisSettings) -> list[TrainingConfiguration]:
    """Return one configuration per curve: the cumulative ones, then the last with the other features."""
    (other_kind,) = SynthesisSettings.feature_kind.options.keys() - {settings.feature_kind}
    return [
        *list_cumulative_configurations(settings),
        settings.configuration._replace(feature_kind=other_kind),
    ]


def get_learning_curve(
    state: SynthesisState, configuration: TrainingConfiguration
) -> list[ClassifierEvaluation]:
    """Return the evaluations of `configuration` so far, in order of training size."""
    return [evaluation for evaluation in state if evaluation.configuration == configuration]


def get_current_evaluation(settings: SynthesisSettings, state: SynthesisState) -> ClassifierEvaluation:
    """Return the latest evaluation of `settings.configuration`, or the latest of all if it has none yet."""
    return (get_learning_curve(state, settings.configuration) or state)[-1]


class SynthesisScene(Scene[SynthesisSettings, SynthesisCache, SynthesisState, Array]):
    info = SceneInfo(
        title=msg("Artificial data"),
        question=msg("Can made-up examples stand in for real ones?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.ocr.synthesis_view:SynthesisView",
    )
    settings_class = SynthesisSettings
    data_requirements = DataRequirements(())
    result_keys = ("train_accuracy", "test_accuracy", "sizes", "curves")

    def prepare_problem(self, dataset: Dataset, settings: SynthesisSettings) -> SynthesisCache:
        return SynthesisCache(settings.seed)

    def get_max_step_count(self, problem: SynthesisCache, settings: SynthesisSettings) -> int:
        return len(TRAINING_SIZES) * len(list_configurations(settings)) - 1

    def create_initial_state(
        self, problem: SynthesisCache, settings: SynthesisSettings, previous: SynthesisState | None
    ) -> SynthesisState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: SynthesisCache, settings: SynthesisSettings, state: SynthesisState
    ) -> Iterator[SynthesisState]:
        cells = product(TRAINING_SIZES, list_configurations(settings))
        for training_size, configuration in islice(cells, len(state), None):
            evaluation = problem.evaluate_classifier(configuration, training_size, settings.hidden_unit_count)
            state = (*state, evaluation)
            yield state

    def compute_plot_data(
        self, problem: SynthesisCache, settings: SynthesisSettings, state: SynthesisState
    ) -> Array:
        """Return a sample of the training images with all enabled augmentations."""
        images, _ = problem.generate_images(settings.configuration.augmentations, 0)
        return images[:SAMPLE_IMAGE_COUNT]

    def compute_results(
        self, problem: SynthesisCache, settings: SynthesisSettings, state: SynthesisState
    ) -> Mapping[str, Any]:
        current = get_current_evaluation(settings, state)
        curves = [
            {
                "additions": configuration.augmentations,
                "features": configuration.feature_kind,
                "test_accuracy": [point.test_accuracy for point in get_learning_curve(state, configuration)],
            }
            for configuration in list_configurations(settings)
        ]
        return {
            "train_accuracy": current.train_accuracy,
            "test_accuracy": current.test_accuracy,
            "sizes": TRAINING_SIZES,
            "curves": curves,
        }

    def diagnose_run(
        self, result: RunResult[SynthesisSettings, SynthesisCache, SynthesisState]
    ) -> list[Finding]:
        """Report high bias if the network underfits and the default size does clearly better."""
        current = get_current_evaluation(result.settings, result.final_state)
        is_small = result.settings.hidden_unit_count < DEFAULT_HIDDEN_UNIT_COUNT
        if not is_small or current.train_accuracy > MAX_UNDERFIT_ACCURACY:
            return []
        # One classifier is enough; a rerun would train every point of every curve.
        larger = result.problem.evaluate_classifier(
            current.configuration, current.training_size, DEFAULT_HIDDEN_UNIT_COUNT
        )
        if larger.test_accuracy <= current.test_accuracy + MIN_ACCURACY_GAIN:
            return []
        evidence = msg(
            "It gets only {train:.0%} of its own training set right, so no kind of data can help much. "
            "With {hidden} hidden units, the test accuracy goes from {now:.0%} to {then:.0%}.",
            train=current.train_accuracy,
            hidden=DEFAULT_HIDDEN_UNIT_COUNT,
            now=current.test_accuracy,
            then=larger.test_accuracy,
        )
        fix = {"hidden": DEFAULT_HIDDEN_UNIT_COUNT}
        return [make_bias_variance_finding(True, evidence, fix, msg("Add hidden units"))]
