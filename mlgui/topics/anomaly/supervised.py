"""The `supervised` scene: anomaly detection against logistic regression, by number of labelled anomalies."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting, ToggleSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.gaussian_density import fit_independent_gaussian
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import evaluate_objective

ANOMALY_COUNTS = (5, 10, 20, 50, 100, 200, 500)
SENSOR_COUNT = 12
ROW_COUNT = 1000  # of normal training rows, of calibration rows, and of each type of test row
REPEAT_COUNT = 8
NEWTON_STEP_COUNT = 10
PLOTTED_ROW_COUNT = 150
FALSE_POSITIVE_RATE = 0.01  # on the calibration rows; it sets the threshold of both methods
SMALL_SHIFT = 0.78  # of every sensor in an anomaly, in standard deviations
LARGE_SHIFT = 3.4  # of one random sensor, in addition
# Indices of the test row types in `DetectorComparison.scores`.
NORMAL, KNOWN_ANOMALY, NEW_ANOMALY = range(3)


class DetectorComparisonSettings(SceneSettings):
    anomaly_count = NumberSetting(
        key="anomalies",
        label=msg("Labelled anomalies"),
        help=msg("How many anomalies the classifier trains on: the nearest number that was tried."),
        default=500,
        slider_range=(min(ANOMALY_COUNTS), max(ANOMALY_COUNTS)),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.VIEW,
    )
    shows_new_kind = ToggleSetting(
        key="new_kind",
        label=msg("A new kind of fault appears"),
        help=msg("Tests both methods on faults unlike any that they have seen."),
        default=False,
        invalidates=Invalidates.VIEW,
    )
    lam = replace(shared_settings.LAMBDA, limits=(1e-3, 1e6))


class DetectorComparison(NamedTuple):
    """Both methods at one `anomaly_count`. The first axis of each array is (detector, classifier)."""

    anomaly_count: int
    known_recall: Array  # (2,) the mean over the repeats
    new_kind_recall: Array  # (2,)
    scores: Array  # (2, 3, `PLOTTED_ROW_COUNT`) from `_compute_test_scores`, in the last repeat


type DetectorComparisons = tuple[DetectorComparison, ...]  # for a prefix of `ANOMALY_COUNTS`


def _generate_anomalies(rng: np.random.Generator, count: int, *, is_new_kind: bool) -> Array:
    """Return (`count`, `SENSOR_COUNT`) readings. Shifts are positive, or of random sign for the new kind."""
    shifts = np.full((count, SENSOR_COUNT), SMALL_SHIFT)
    shifts[np.arange(count), rng.integers(SENSOR_COUNT, size=count)] += LARGE_SHIFT
    if is_new_kind:
        shifts *= rng.choice([-1, 1], shifts.shape)
    return np.asarray(shifts + rng.standard_normal(shifts.shape))


def _fit_classifier(X_normal: Array, X_anomalous: Array, lam: float) -> Array:
    """Return θ (`SENSOR_COUNT` + 1,) of logistic regression, with y = 1 for `X_anomalous`."""
    X = np.vstack([X_normal, X_anomalous])
    y = np.arange(len(X)) >= len(X_normal)
    objective = CrossEntropy(np.column_stack([np.ones(len(X)), X]), y[None].astype(float), lam)
    iterate = evaluate_objective(objective, np.zeros(SENSOR_COUNT + 1))
    iterates = iterate_newton(objective, objective.hessian, iterate)
    for _ in range(NEWTON_STEP_COUNT):
        iterate = next(iterates)
    return iterate.theta


def _compute_test_scores(rng: np.random.Generator, anomaly_count: int, lam: float) -> Array:
    """Train both methods on generated data, and return their scores (2 methods, 3 row types, `ROW_COUNT`).

    The detector's score is −log p and the classifier's is θᵀx, each minus its threshold, so that a row
    with a positive score is flagged.
    """
    X_normal, X_calibration, X_test_normal = rng.standard_normal((3, ROW_COUNT, SENSOR_COUNT))
    X_test_known = _generate_anomalies(rng, ROW_COUNT, is_new_kind=False)
    X_test_new = _generate_anomalies(rng, ROW_COUNT, is_new_kind=True)
    # Generating the maximum makes each training set a prefix of the next larger one.
    X_anomalous = _generate_anomalies(rng, max(ANOMALY_COUNTS), is_new_kind=False)[:anomaly_count]
    theta = _fit_classifier(X_normal, X_anomalous, lam)

    X_scored = np.array([X_calibration, X_test_normal, X_test_known, X_test_new])
    log_p = fit_independent_gaussian(X_normal).compute_log_p(X_scored.reshape(-1, SENSOR_COUNT))
    scores = np.array([-log_p.reshape(len(X_scored), -1), X_scored @ theta[1:]])
    thresholds: Array = np.quantile(scores[:, 0], 1 - FALSE_POSITIVE_RATE, axis=1)
    return np.asarray(scores[:, 1:] - thresholds[:, None, None])


def _compare_detectors(anomaly_count: int, settings: DetectorComparisonSettings) -> DetectorComparison:
    flagged_fractions = []
    for repeat in range(REPEAT_COUNT):
        check_cancellation()
        scores = _compute_test_scores(
            np.random.default_rng([settings.seed, repeat]), anomaly_count, settings.lam
        )
        flagged_fractions.append((scores > 0).mean(axis=2))
    mean_fractions = np.mean(flagged_fractions, axis=0)
    return DetectorComparison(
        anomaly_count=anomaly_count,
        known_recall=mean_fractions[:, KNOWN_ANOMALY],
        new_kind_recall=mean_fractions[:, NEW_ANOMALY],
        scores=scores[..., :PLOTTED_ROW_COUNT],
    )


def stack_recalls(comparisons: DetectorComparisons) -> tuple[Array, Array]:
    """Return the recall on known and on new anomalies, each (2 methods, len(`comparisons`))."""
    return (
        np.column_stack([comparison.known_recall for comparison in comparisons]),
        np.column_stack([comparison.new_kind_recall for comparison in comparisons]),
    )


class DetectorComparisonScene(Scene[DetectorComparisonSettings, None, DetectorComparisons]):
    info = SceneInfo(
        title=msg("Or supervised?"),
        question=msg("When does a classifier win?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.anomaly.supervised_view:DetectorComparisonView",
    )
    settings_class = DetectorComparisonSettings
    data_requirements = DataRequirements(())
    playback = PlaybackOptions(animated_settings=(DetectorComparisonSettings.shows_new_kind,))
    result_keys = (
        "anomalies",
        "detector_recall",
        "classifier_recall",
        "detector_recall_new_kind",
        "classifier_recall_new_kind",
    )

    def prepare_problem(self, dataset: Dataset, settings: DetectorComparisonSettings) -> None:
        return None

    def get_max_step_count(self, problem: None, settings: DetectorComparisonSettings) -> int:
        return len(ANOMALY_COUNTS) - 1

    def create_initial_state(
        self, problem: None, settings: DetectorComparisonSettings, previous: DetectorComparisons | None
    ) -> DetectorComparisons:
        return (_compare_detectors(ANOMALY_COUNTS[0], settings),)

    def iterate_states(
        self, problem: None, settings: DetectorComparisonSettings, state: DetectorComparisons
    ) -> Iterator[DetectorComparisons]:
        for anomaly_count in ANOMALY_COUNTS[len(state) :]:
            state = (*state, _compare_detectors(anomaly_count, settings))
            yield state

    def compute_results(
        self, problem: None, settings: DetectorComparisonSettings, state: DetectorComparisons
    ) -> Mapping[str, Any]:
        known_recall, new_kind_recall = stack_recalls(state)
        return {
            "anomalies": [comparison.anomaly_count for comparison in state],
            "detector_recall": known_recall[0],
            "classifier_recall": known_recall[1],
            "detector_recall_new_kind": new_kind_recall[0],
            "classifier_recall_new_kind": new_kind_recall[1],
        }
