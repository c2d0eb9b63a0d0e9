"""Square images, compressed to k principal components and reconstructed."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.topics.pca.base_scene import PCAScene
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.settings import COMPONENT_COUNT, PCASettings, make_component_count_hint

MAX_SAMPLE_SIZE = 24  # images
MIN_IMAGE_SIDE = 2  # pixels
DEFAULT_COMPRESSION_RATIO = 20  # n / k


class PCAImagesSettings(PCASettings):
    k = replace(COMPONENT_COUNT, is_logarithmic=True).with_auto_default()
    scaling = replace(shared_settings.SCALING, default="none", location=ControlLocation.MORE)


class PCAImagesPlotData(NamedTuple):
    """A random sample of the images, and their reconstructions from `k` components."""

    originals: Array  # (sample size, n)
    reconstructions: Array  # (sample size, n) in the data's units
    k: int
    variance_retained: float


class PCAImagesScene(PCAScene[PCAImagesSettings, PCAImagesPlotData]):
    info = SceneInfo(
        title=msg("Images"),
        question=msg("How many numbers make a picture?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.pca.images_view:PCAImagesView",
    )
    settings_class = PCAImagesSettings
    data_requirements = DataRequirements(("digits",), is_supervised=False)

    def get_component_count(self, problem: PCAProblem, settings: PCAImagesSettings) -> int:
        return settings.k or _get_default_k(problem)

    def prepare_problem(self, dataset: Dataset, settings: PCAImagesSettings) -> PCAProblem:
        n = len(dataset.feature_names)
        side = math.isqrt(n)
        if side**2 != n or side < MIN_IMAGE_SIDE:
            raise InputError(msg("Each row must be a square image, but it has {n} values.", n=n))
        return super().prepare_problem(dataset, settings)

    def get_setting_hints(
        self, problem: PCAProblem, settings: PCAImagesSettings
    ) -> Mapping[str, SettingHint]:
        return {"k": make_component_count_hint(problem, _get_default_k(problem))}

    def compute_plot_data(
        self, problem: PCAProblem, settings: PCAImagesSettings, state: int
    ) -> PCAImagesPlotData:
        k = self.get_component_count(problem, settings)
        m = len(problem.X)
        rng = np.random.default_rng(settings.seed)
        rows = np.sort(rng.choice(m, min(m, MAX_SAMPLE_SIZE), replace=False))
        reconstructions = problem.scaler.unscale_features(problem.components.reconstruct(problem.X[rows], k))
        originals = problem.dataset.X[rows]
        return PCAImagesPlotData(originals, reconstructions, k, problem.get_variance_retained(k))


def _get_default_k(problem: PCAProblem) -> int:
    n: int = problem.X.shape[1]
    return max(1, n // DEFAULT_COMPRESSION_RATIO)
