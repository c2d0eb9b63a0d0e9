"""One-vs-all support vector machines on scaled features: training, scores and decision regions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.cancellation import exhaust_generator, iterate_cancellable, run_to_last_state
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract.termination import RunStatus, Termination
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes
from mlgui.data.split import make_row_sort_keys
from mlgui.engine import kernels, one_vs_all, svm
from mlgui.engine.accelerated import svm_hybrid_solver
from mlgui.engine.accelerated.kernel_grid import compute_weighted_sum_on_grid
from mlgui.engine.accelerated.kernel_matrix import KernelMatrix
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.kernels import Kernel
from mlgui.models.decision_regions import (
    DecisionRegions,
    FeaturePlane,
    compute_accuracy,
    compute_decision_regions,
)
from mlgui.topics.svm.settings import DEFAULT_ROUND_COUNT, DEFAULT_TOLERANCE, SIGMA, SvmFitSettings

MAX_KERNEL_ROW_COUNT = 20_000  # with more training rows, a kernel SVM is trained on a sample
MAX_KERNEL_VALUE = 1e120
GRID_SIZE = 128
FINE_GRID_SIZE = 256
MAX_SIGMAS_PER_GRID = 30  # an x axis that spans more multiples of σ needs the fine grid

type DualStates = tuple[svm.DualState, ...]  # one per classifier


class SupportVectors(NamedTuple):
    mask: Array  # (m,) the rows that are a support vector of any classifier
    beta: Array  # (K, support vector count)
    b: Array  # (K, 1)

    @classmethod
    def from_duals(cls, duals: DualStates) -> Self:
        beta = np.array([dual.beta for dual in duals])
        mask = np.asarray(beta.any(axis=0))
        return cls(mask, beta[:, mask], np.array([[dual.b] for dual in duals]))


def get_max_violation(duals: DualStates) -> float:
    """Return the largest violation of the KKT conditions in any classifier."""
    return max(dual.violation for dual in duals)


def get_termination(duals: DualStates, tolerance: float = DEFAULT_TOLERANCE) -> Termination:
    """Return why a solver that stopped at `duals` did so."""
    violation = get_max_violation(duals)
    if violation < tolerance:
        return Termination(RunStatus.CONVERGED, msg("Solved to within {epsilon}", epsilon=tolerance))
    reason = msg("Not solved: off by {violation}", violation=violation)
    return Termination(RunStatus.ITERATION_LIMIT, reason)


@dataclass(frozen=True, eq=False)
class SvmProblem:
    """The training set of K binary classifiers: one for two classes, and otherwise one per class."""

    dataset: Dataset
    labels: Array  # the classes that occur in the training rows
    scaler: Scaler
    rows: Array  # (m,) the indices in `dataset` of the rows that are trained on
    X: Array  # (m, n) those rows, scaled
    Y: Array  # (K, m) each classifier's targets, ±1

    @classmethod
    def from_dataset(
        cls, dataset: Dataset, scaling: str, seed: int = 0, max_row_count: int | None = MAX_KERNEL_ROW_COUNT
    ) -> Self:
        """Scale the training rows. If there are more than `max_row_count`, sample that many with `seed`."""
        labels = require_training_classes(dataset)
        rows = np.flatnonzero(dataset.training_mask)
        if max_row_count and len(rows) > max_row_count:
            sort_keys = make_row_sort_keys(dataset.row_ids[rows], seed + 2)
            _, first_index_by_class = np.unique(dataset.y_train, return_index=True)
            sort_keys[first_index_by_class] = -1  # every class keeps an example
            rows = np.sort(rows[np.argsort(sort_keys)[:max_row_count]])
        scaler = fit_scaler(dataset.X_train, scaling)
        Y = 2 * one_vs_all.encode_targets(dataset.y[rows], labels) - 1
        return cls(dataset, labels, scaler, rows, scaler.scale_features(dataset.X[rows]), Y)

    @property
    def notes(self) -> tuple[Message, ...]:
        """The note that the training rows were sampled, if they were."""
        total = len(self.dataset.y_train)
        if len(self.rows) == total:
            return ()
        return (msg("Trained on a sample: {used} of {total} rows.", used=len(self.rows), total=total),)

    @property
    def length_scale(self) -> float:
        """√(Σ var(xⱼ) / 2), or 1 if that is 0: the scale of distances on which σ matters."""
        return float(np.sqrt(self.X.var(axis=0).sum() / 2)) or 1.0

    @cached_property
    def default_sigma(self) -> float:
        """`length_scale` to two digits. On standardised features it is √(n/2), which is γ = 1/n."""
        return float(f"{self.length_scale:.2g}")

    @property
    def sigma_range(self) -> Span:
        """The range of σ's slider: the declared one, times `length_scale` rounded to half a decade."""
        scale = 10 ** (round(2 * np.log10(self.length_scale)) / 2)
        low, high = SIGMA.slider_range
        return low * scale, high * scale

    def make_kernel(self, settings: SvmFitSettings) -> Kernel:
        if settings.kernel == "gaussian":
            return kernels.Gaussian(settings.sigma or self.default_sigma)
        if settings.kernel == "linear":
            return kernels.LINEAR
        return kernels.Polynomial(settings.degree, settings.kernel_constant)

    def make_kernel_matrix(self, kernel: Kernel) -> KernelMatrix:
        """Return the kernel matrix of `X`. Raise `InputError` if a value reaches `MAX_KERNEL_VALUE`."""
        with np.errstate(over="ignore"):
            kernel_matrix = KernelMatrix(kernel, self.X)
        if not kernel_matrix.diagonal.max() < MAX_KERNEL_VALUE:
            raise InputError(msg("The kernel's values overflow. Scale the features, or lower the degree."))
        return kernel_matrix

    def create_initial_duals(self, C: float) -> DualStates:
        """Return the state β = 0 for each classifier."""
        return tuple(svm.create_initial_state(y, C) for y in self.Y)

    def iterate_rounds(
        self,
        kernel_matrix: KernelMatrix,
        C: float,
        initial_duals: DualStates,
        tolerance: float,
        single_step_count: int = 0,
    ) -> Iterator[DualStates | None]:
        """Advance each unconverged classifier by one round and yield all states, until all have converged.

        None is a cancellation point. The first `single_step_count` rounds are one SMO step each.
        """
        solvers = [
            svm_hybrid_solver.iterate_rounds(kernel_matrix, y, C, dual, tolerance, single_step_count)
            for y, dual in zip(self.Y, initial_duals, strict=True)
        ]
        duals = list(initial_duals)
        while not max(dual.violation for dual in duals) < tolerance:  # NaN does not count as converged
            for k, solver in enumerate(solvers):
                for dual in solver:
                    if dual is not None:
                        duals[k] = dual
                        break
                    yield None
            yield tuple(duals)

    def solve_duals(
        self,
        kernel_matrix: KernelMatrix,
        C: float,
        tolerance: float = DEFAULT_TOLERANCE,
        max_round_count: int = DEFAULT_ROUND_COUNT,
        initial_duals: DualStates | None = None,
    ) -> DualStates:
        """Return the states at convergence or after `max_round_count` rounds. The default start is β = 0."""
        initial_duals = initial_duals or self.create_initial_duals(C)
        rounds = iterate_cancellable(self.iterate_rounds(kernel_matrix, C, initial_duals, tolerance))
        return run_to_last_state(initial_duals, islice(rounds, max_round_count))

    def compute_scores(self, kernel: Kernel, duals: DualStates, X: Array) -> Array:
        """Return each classifier's f(x), (K, len(X)), for examples `X` in the data's units."""
        support = SupportVectors.from_duals(duals)
        sums: Array = exhaust_generator(
            kernels.compute_weighted_sum(
                kernel, self.scaler.scale_features(X), self.X[support.mask], support.beta
            )
        )
        return np.asarray(sums + support.b)

    def compute_subset_accuracy(self, kernel: Kernel, duals: DualStates, mask: Array) -> float | None:
        """Return the accuracy on the rows of `dataset` that `mask` selects, or None if there are none."""
        y = self.dataset.y[mask]
        if not len(y):
            return None
        return compute_accuracy(self.compute_scores(kernel, duals, self.dataset.X[mask]), self.labels, y)

    def compute_training_results(self, duals: DualStates) -> dict[str, float]:
        """Return the results that need no kernel evaluation, since each dual's gradient is y − Kβ."""
        scores = np.array([y - dual.gradient + dual.b for y, dual in zip(self.Y, duals, strict=True)])
        return {
            "train_accuracy": compute_accuracy(scores, self.labels, self.dataset.y[self.rows]),
            "support_vectors": int(SupportVectors.from_duals(duals).mask.sum()),
            "dual_objective": sum(dual.objective for dual in duals),
            "training_rows": len(self.rows),
        }

    def compute_theta(self, duals: DualStates) -> Array:
        """Return θ (K, n + 1) in the data's units. It is meaningful only for the linear kernel."""
        return self.scaler.to_data_units(np.array([[dual.b, *dual.beta @ self.X] for dual in duals]))

    def compute_regions(
        self, kernel: Kernel, duals: DualStates, plane: FeaturePlane, classifier_index: int | None
    ) -> DecisionRegions:
        """Return the regions of one classifier, or of the one-vs-all prediction if its index is None.

        Features outside `plane` are held at their training means.
        """
        support = SupportVectors.from_duals(duals)
        plotted = (plane.x_index, plane.y_index)
        order = [*plotted, *(j for j in range(self.X.shape[1]) if j not in plotted)]
        # An extra feature of zeros serves as the y axis when there is only one feature.
        L = np.column_stack([self.X[support.mask], np.zeros(support.mask.sum())])[:, order]
        shift: Array = np.append(self.scaler.shift, 0)[order]
        scale: Array = np.append(self.scaler.scale, np.inf)[order]
        means: Array = np.append(self.dataset.feature_means, 0)[order]
        other_features = (means - shift)[2:] / scale[2:]

        x_extent = np.ptp(self.dataset.axis_spans[plane.x_index]) / scale[0]
        is_narrow = isinstance(kernel, kernels.Gaussian) and kernel.sigma < x_extent / MAX_SIGMAS_PER_GRID
        grid = plane.make_grid(self.dataset, FINE_GRID_SIZE if is_narrow else GRID_SIZE)
        u = (grid.u - shift[0]) / scale[0]
        v = (grid.v - shift[1]) / scale[1]
        sums = [
            compute_weighted_sum_on_grid(kernel, L[beta != 0], beta[beta != 0], u, v, other_features)
            for beta in support.beta
        ]
        scores = np.array(sums) + support.b[..., None]
        return compute_decision_regions(plane, grid, scores, self.labels, classifier_index, with_margins=True)
