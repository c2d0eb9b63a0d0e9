"""The `gaussian` scene: a two-dimensional Gaussian whose μ and Σ are settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import NumberSetting, VectorSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.gaussian_density import MultivariateGaussian


class GaussianSettings(SceneSettings):
    mu = VectorSetting(
        key="mu",
        symbol="μ",
        label=msg("Mean μ"),
        help=msg("The centre of the bell."),
        default=(0.0, 0.0),
        length=2,
    )
    sigma1 = NumberSetting(
        key="sigma1",
        symbol="σ₁",
        label=msg("Spread σ₁"),
        help=msg("A feature's standard deviation. Its square is on the diagonal of Σ."),
        default=1.2,
        slider_range=(0.2, 2.5),
    )
    sigma2 = replace(sigma1, key="sigma2", symbol="σ₂", label=msg("Spread σ₂"), default=0.9)
    correlation = NumberSetting(
        key="correlation",
        symbol="ρ",
        label=msg("Correlation ρ"),
        help=msg("How the features vary together. At 0, Σ is diagonal and this is the per-feature model."),
        default=0.6,
        slider_range=(-0.98, 0.98),
    )
    camera = shared_settings.CAMERA


class BivariateGaussian(NamedTuple):
    density: MultivariateGaussian
    covariance: Array  # Σ (2, 2)

    @property
    def peak_density(self) -> float:
        """p(μ) = 1 / (2π √|Σ|)."""
        return float(np.exp(self.density.compute_log_p(self.density.mu[None])[0]))


class GaussianScene(Scene[GaussianSettings, None, BivariateGaussian]):
    info = SceneInfo(
        title=msg("Gaussian"),
        question=msg("What do μ and Σ do?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.anomaly.gaussian_view:GaussianView",
    )
    settings_class = GaussianSettings
    data_requirements = DataRequirements(())
    result_keys = ("covariance", "peak")

    def prepare_problem(self, dataset: Dataset, settings: GaussianSettings) -> None:
        return None

    def create_initial_state(
        self, problem: None, settings: GaussianSettings, previous: BivariateGaussian | None
    ) -> BivariateGaussian:
        sigma = np.array([settings.sigma1, settings.sigma2])
        correlation = np.array([[1, settings.correlation], [settings.correlation, 1]])
        density = MultivariateGaussian.from_correlation(np.array(settings.mu), sigma, correlation)
        return BivariateGaussian(density, correlation * np.outer(sigma, sigma))

    def compute_results(
        self, problem: None, settings: GaussianSettings, state: BivariateGaussian
    ) -> Mapping[str, Any]:
        return {"covariance": state.covariance, "peak": state.peak_density}
