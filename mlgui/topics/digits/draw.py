"""The trained network classifies a digit that the user draws."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, MatrixSetting
from mlgui.data.builtin.digits import make_resize_matrix
from mlgui.engine.features import digit_preprocessing
from mlgui.models.network_training import TrainingState
from mlgui.topics.digits.base_scene import DigitScene
from mlgui.topics.digits.problem import DigitProblem
from mlgui.topics.digits.settings import DigitSettings

MAX_POINT_COUNT = 2000  # in all the strokes of a drawing


class DigitDrawingSettings(DigitSettings):
    stroke_points = MatrixSetting[None](
        key="strokes",
        label=msg("Strokes"),
        help=msg("What is drawn: for each point, its stroke's number, x, and y upwards."),
        default=None,
        is_user_content=True,
        column_count=3,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


class DrawingPrediction(NamedTuple):
    image: Array  # (side²,) the rasterised drawing, column-major, before the mean is subtracted
    outputs: Array  # h(x) for each of `DigitProblem.labels`


def _make_sample_stroke() -> Array:
    """Return a “3” made of two arcs, as points x + iy."""
    angles = 2.1 * np.linspace(-1, 1, 12)
    upper_arc = 0.4 + 0.7j + 0.13 * np.exp(1j * (0.5 - angles))
    lower_arc = 0.4 + 0.41j + 0.16 * np.exp(-1j * (0.5 + angles))
    return np.append(upper_arc, lower_arc)


def get_strokes(settings: DigitDrawingSettings) -> list[Array]:
    """Return each stroke as points x + iy, with y upwards. Until the user draws, it is a sample digit."""
    if not settings.stroke_points:
        return [_make_sample_stroke()]
    stroke_indices, x, y = np.array(settings.stroke_points[:MAX_POINT_COUNT]).T
    points = x + 1j * y
    return [points[stroke_indices == index] for index in np.unique(stroke_indices)]


def classify_drawing(
    problem: DigitProblem, settings: DigitDrawingSettings, state: TrainingState
) -> DrawingPrediction:
    """Rasterise the strokes at the size of the training images, and give them to the network."""
    # The conjugate makes y point downwards, as an image's rows do.
    image = digit_preprocessing.rasterise_strokes([stroke.conj() for stroke in get_strokes(settings)])
    resize_matrix = make_resize_matrix(digit_preprocessing.IMAGE_SIZE, problem.side_length)
    X = (resize_matrix @ image.T @ resize_matrix.T).reshape(1, -1)
    z = state.network.compute_scores(state.theta, X - problem.mean_image)
    h = state.network.compute_hypothesis(z)[0]
    if len(h) == 1:  # two classes share one output unit
        h = np.append(1 - h, h)
    return DrawingPrediction(X[0], h)


class DigitDrawingScene(DigitScene[DigitDrawingSettings, DrawingPrediction]):
    info = SceneInfo(
        title=msg("Draw a digit"),
        question=msg("Can it read your handwriting?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.digits.draw_view:DigitDrawingView",
    )
    settings_class = DigitDrawingSettings
    # Mouse strokes differ from MNIST's, so this scene starts from settings that generalise better.
    dataset_defaults = {
        "digits": {"hidden": 100, "distortions": True, "solver": "adam", "activation": "relu"}
    }
    result_keys = (*DigitScene.result_keys, "digit", "outputs")

    def compute_plot_data(
        self, problem: DigitProblem, settings: DigitDrawingSettings, state: TrainingState
    ) -> DrawingPrediction:
        return classify_drawing(problem, settings, state)

    def compute_results(
        self, problem: DigitProblem, settings: DigitDrawingSettings, state: TrainingState
    ) -> Mapping[str, Any]:
        outputs = classify_drawing(problem, settings, state).outputs
        digit = problem.class_names[problem.labels[outputs.argmax()]]
        return {**super().compute_results(problem, settings, state), "digit": digit, "outputs": outputs}
