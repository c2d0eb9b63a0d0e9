"""The time to compute θᵀx with a loop and as a dot product, as n grows."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.base.timing import make_log_spaced_sizes, measure_duration
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.linear_regression import compute_hypothesis_by_loop


class VectorisationSettings(SceneSettings):
    selected_length = NumberSetting(
        key="n",
        label=msg("Look at n"),
        help=msg("The size whose sum and times are shown: the nearest that was timed."),
        default=10_000,
        slider_range=(1, 1_000_000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.VIEW,
    )
    max_length = NumberSetting(
        key="largest_n",
        symbol="n",
        label=msg("Time up to n"),
        help=msg("The length of the longest θ and x to time. Both are generated from the seed."),
        default=200_000,
        slider_range=(10, 1_000_000),
        limits=(1, 1_000_000),
        is_logarithmic=True,
        is_integer=True,
    )

    @property
    def lengths(self) -> list[int]:
        """The values of n to time."""
        return make_log_spaced_sizes(1, self.max_length)


class ProductTiming(NamedTuple):
    """θᵀx computed both ways. The field names are keys in the `timings` result."""

    n: int
    by_loop: float
    by_product: float
    loop_seconds: float
    product_seconds: float


type ProductTimings = tuple[ProductTiming, ...]


def _generate_vectors(n: int, seed: int) -> Array:
    """Return θ and x as the contiguous rows of a (2, n) array."""
    return np.random.default_rng(seed).standard_normal((n, 2)).T.copy()


def _time_product(n: int, seed: int) -> ProductTiming:
    theta, x = _generate_vectors(n, seed)
    # A Python loop is faster on lists than on arrays, so lists make the comparison fair.
    theta_list = theta.tolist()
    x_list = x.tolist()
    by_loop, loop_seconds = measure_duration(lambda: compute_hypothesis_by_loop(theta_list, x_list))
    by_product, product_seconds = measure_duration(lambda: theta.dot(x))
    return ProductTiming(n, by_loop, float(by_product), loop_seconds, product_seconds)


def find_nearest_timing(timings: ProductTimings, n: int) -> ProductTiming:
    """Return the timing whose length is nearest to `n` on a log scale."""
    return min(timings, key=lambda timing: abs(np.log(timing.n / n)))


class VectorisationScene(Scene[VectorisationSettings, None, ProductTimings, Array]):
    info = SceneInfo(
        title=msg("Vectorise"),
        question=msg("Why write θᵀx and not a loop?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.descent.vectorise_view:VectorisationView",
        timing_result_keys=("timings",),
    )
    settings_class = VectorisationSettings
    data_requirements = DataRequirements(())
    result_keys = ("n", "by_loop", "by_product", "timings")

    def prepare_problem(self, dataset: Dataset, settings: VectorisationSettings) -> None:
        return None

    def create_initial_state(
        self, problem: None, settings: VectorisationSettings, previous: ProductTimings | None
    ) -> ProductTimings:
        return (_time_product(1, settings.seed),)

    def get_max_step_count(self, problem: None, settings: VectorisationSettings) -> int:
        return len(settings.lengths) - 1

    def iterate_states(
        self, problem: None, settings: VectorisationSettings, state: ProductTimings
    ) -> Iterator[ProductTimings]:
        for n in settings.lengths[len(state) :]:
            state = (*state, _time_product(n, settings.seed))
            yield state

    def compute_plot_data(
        self, problem: None, settings: VectorisationSettings, state: ProductTimings
    ) -> Array:
        """Return the partial sums of θⱼxⱼ at the selected n, starting from 0: (n + 1,)."""
        theta, x = _generate_vectors(find_nearest_timing(state, settings.selected_length).n, settings.seed)
        return np.append(0, (theta * x).cumsum())

    def compute_results(
        self, problem: None, settings: VectorisationSettings, state: ProductTimings
    ) -> Mapping[str, Any]:
        selected = find_nearest_timing(state, settings.selected_length)
        return {
            "n": selected.n,
            "by_loop": selected.by_loop,
            "by_product": selected.by_product,
            "timings": [timing._asdict() for timing in state],
        }
