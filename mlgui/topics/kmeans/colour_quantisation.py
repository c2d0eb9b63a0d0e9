"""Colour quantisation: cluster a photo's colours, and replace each pixel by its centroid."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.images import downsample_image_table
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table
from mlgui.engine.features.scaling import Scaler
from mlgui.engine.kmeans import create_kmeans_state
from mlgui.topics.kmeans.base_scene import HalfStepScene, HalfStepSettings, HalfStepState
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.settings import CLUSTER_COUNT, INIT_METHOD, ITERATIONS

MAX_PIXEL_COUNT = 500_000  # more than a plot can show
BITS_PER_COLOUR = 24
CHANNEL_SHIFTS = np.array([16, 8, 0])  # of red, green and blue in a 24-bit colour code
MID_GREY = 128.0  # subtracted from each channel, since `engine.kmeans` needs examples near the origin


class ColourQuantisationSettings(HalfStepSettings):
    k = replace(
        CLUSTER_COUNT,
        label=msg("Colours K"),
        default=16,
        slider_range=(2, 64),
        limits=(1, 256),
        is_logarithmic=True,
    )
    iterations = replace(ITERATIONS, default=10, slider_range=(1, 100))
    init_method = replace(INIT_METHOD, default="kmeans++")


@dataclass(frozen=True, eq=False)
class ColourQuantisationProblem(ClusteringProblem):
    """Each distinct colour is one example, weighted by the number of pixels that have it."""

    colour_indices: Array  # (height, width) each pixel's row of X

    @cached_property
    def distinct_rows(self) -> Array:
        return self.X

    @property
    def pixel_count(self) -> int:
        return self.colour_indices.size

    @property
    def original_bits(self) -> int:
        return BITS_PER_COLOUR * self.pixel_count

    def count_compressed_bits(self, k: int) -> int:
        """Return the size of a palette of `k` colours, plus an index into it for each pixel."""
        return BITS_PER_COLOUR * k + count_index_bits(k) * self.pixel_count

    def make_palette(self, centroids: Array) -> Array:
        """Return `centroids` as 8-bit RGB colours (K, 3)."""
        return np.asarray(self.scaler.unscale_features(centroids).round().astype(np.uint8))


def count_index_bits(k: int) -> int:
    """Return ⌈log₂ k⌉, the size of an index into a palette of `k` colours."""
    return math.ceil(math.log2(k))


class QuantisedImage(NamedTuple):
    pixels: Array  # (height, width, 3) uint8
    palette: Array  # (K, 3) uint8
    pixel_fractions: Array  # (K,) the fraction of the pixels that have each colour


class ColourQuantisationScene(
    HalfStepScene[ColourQuantisationSettings, ColourQuantisationProblem, QuantisedImage]
):
    info = SceneInfo(
        title=msg("Photo"),
        question=msg("How few colours does a photo need?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.kmeans.colour_quantisation_view:ColourQuantisationView",
    )
    settings_class = ColourQuantisationSettings
    data_requirements = DataRequirements(
        ("coffee", "chelsea"), is_supervised=False, is_image=True, feature_count=3
    )
    result_keys = ("distortion", "palette", "original_bits", "compressed_bits")
    playback = PlaybackOptions(steps_per_second=2.0, supports_resume=False)

    def build_dataset(
        self,
        table: Table,
        x: tuple[str, ...],
        y: str,
        settings: ColourQuantisationSettings,
        format_name: NameFormatter,
    ) -> Dataset:
        downsampled_table = downsample_image_table(table, MAX_PIXEL_COUNT)
        return super().build_dataset(downsampled_table, x, y, settings, format_name)

    def prepare_problem(
        self, dataset: Dataset, settings: ColourQuantisationSettings
    ) -> ColourQuantisationProblem:
        assert dataset.table.image_size is not None
        pixel_codes = (dataset.X @ 2.0**CHANNEL_SHIFTS).astype(np.int32)
        distinct_codes, colour_indices = np.unique(pixel_codes, return_inverse=True)
        distinct_colours = ((distinct_codes >> CHANNEL_SHIFTS[:, None]) & 0xFF).T
        scaler = Scaler(np.full(3, MID_GREY), np.ones(3))
        return ColourQuantisationProblem(
            dataset=dataset,
            scaler=scaler,
            X=scaler.scale_features(distinct_colours),
            weights=np.bincount(colour_indices).astype(float),
            colour_indices=colour_indices.reshape(dataset.table.image_size),
        )

    def create_initial_state(
        self,
        problem: ColourQuantisationProblem,
        settings: ColourQuantisationSettings,
        previous: HalfStepState | None,
    ) -> HalfStepState:
        centroids = problem.sample_initial_centroids(settings.k, settings.init_method, settings.seed, 1)[0]
        return HalfStepState(create_kmeans_state(problem.X, problem.weights, centroids))

    def compute_plot_data(
        self, problem: ColourQuantisationProblem, settings: ColourQuantisationSettings, state: HalfStepState
    ) -> QuantisedImage:
        labels = problem.get_labels(state.clustering)
        palette = problem.make_palette(state.clustering.centroids)
        pixels = palette.take(labels.take(problem.colour_indices), axis=0)
        pixel_counts = np.bincount(labels, problem.weights, minlength=len(palette))
        return QuantisedImage(pixels, palette, pixel_counts / problem.pixel_count)

    def compute_results(
        self, problem: ColourQuantisationProblem, settings: ColourQuantisationSettings, state: HalfStepState
    ) -> Mapping[str, Any]:
        return {
            "distortion": state.clustering.distortion,
            "palette": problem.make_palette(state.clustering.centroids),
            "original_bits": problem.original_bits,
            "compressed_bits": problem.count_compressed_bits(settings.k),
        }
