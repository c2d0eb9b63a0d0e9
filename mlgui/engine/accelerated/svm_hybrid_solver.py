"""A solver for the SVM's dual that alternates between SMO and a proximal Newton method.

SMO converges slowly when large β nearly cancel, as they do when C is large or the kernel is wide. Newton's
method is insensitive to that, but its cost is cubic in the number of free β, or in K's rank if that is
smaller. Each round:

1. approximates K by GᵀG, if a factor G of low rank exists (`kernel_matrix`);
2. selects a working set of β (`svm_working_set`);
3. takes one proximal Newton step on it (`svm_newton`), or runs a batch of SMO steps if there is no working
   set or the step fails;
4. grows the trust radius after a successful step, and shrinks it after a failed one;
5. recomputes the gradient from K itself, and stops using G, once G's error could decide convergence.

The stopping rule is libsvm's. The constants are heuristics that affect only the speed.
"""

from collections.abc import Generator, Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.accelerated.kernel_matrix import KernelMatrix, LowRankFactor
from mlgui.engine.accelerated.svm_newton import DenseKernel, LowRankKernel, take_proximal_step
from mlgui.engine.accelerated.svm_working_set import MAX_DENSE_SIZE, MAX_LOW_DIMENSION, select_working_set
from mlgui.engine.kernels import Gaussian, compute_weighted_sum
from mlgui.engine.svm import DualState, compute_bounds, evaluate_dual_state, iterate_smo, warm_start

# The low-rank factor. Σ|β| ≤ Cm, so a residual r changes the gradient by at most Cmr.
FACTOR_SAFETY_FACTOR = 10  # a fine factor keeps that change this many times below the tolerance
COARSE_ERROR_PER_EXAMPLE = 0.2  # a coarse factor, used for the Gaussian kernel only, keeps Cr below this
MAX_COARSE_RESIDUAL = 0.02  # and r below this
MAX_COARSE_VIOLATION = 0.05  # it is used at least until the violation falls to this

# The trust radius: the change in a β per unit of its residual y − f.
INITIAL_RADIUS_PER_C = 6
MAX_INITIAL_SCORE_CHANGE = 300  # limits the initial radius times the variance in feature space
RADIUS_GROWTH_FACTOR = 6
RADIUS_SHRINK_FACTOR = 8
MAX_RELATIVE_RADIUS = 1e5  # in units of β's range
MAX_RELATIVE_STEP = 15  # growth stops when radius × violation is this many times β's range
MIN_VARIANCE = 1e-300  # this and the next prevent division by zero
MIN_VIOLATION = 1e-9

# A round of SMO does a fixed amount of work, counted in elements of K.
SMO_ELEMENTS_PER_ROUND = 1_500_000
SMO_STEP_OVERHEAD = 2000  # the interpreter's cost per step, in elements
FEATURES_PER_SMO_BATCH = 100  # a row of K costs O(n), so with many features a round yields more often


def iterate_rounds(
    K: KernelMatrix, y: Array, C: float, state: DualState, tolerance: float, single_step_count: int = 0
) -> Iterator[DualState | None]:
    """Yield the state after each round until the violation is below `tolerance`.

    None is yielded within a round, to allow cancellation. The first `single_step_count` rounds are one SMO
    step each, so that the window can animate them.
    """
    single_steps = iterate_smo(K, y, C, state, tolerance, step_count=1)
    while not state.violation < tolerance:  # NaN does not count as converged
        round_count = state.round_count
        if round_count < single_step_count:
            state = next(single_steps)
        else:
            state = yield from _run_round(K, y, C, state, tolerance)
        state = state._replace(round_count=round_count + 1)
        yield state


def _run_round(
    K: KernelMatrix, y: Array, C: float, state: DualState, tolerance: float
) -> Generator[None, None, DualState]:
    radius = state.trust_radius or _compute_initial_radius(K, C)
    factor = working_set = new_state = None
    if not _should_start_with_smo(K, state):
        if state.allows_low_rank:
            factor = yield from _find_low_rank_factor(K, C, tolerance)
        working_set = select_working_set(K, y, C, state, is_low_rank=factor is not None)

    if working_set is not None:
        new_state = yield from _run_newton_step(K, y, C, state, working_set, factor, radius)
        if new_state is None:
            radius /= RADIUS_SHRINK_FACTOR
        else:
            radius = _grow_radius(K, C, radius, new_state.violation)
    if new_state is None:
        new_state = yield from _run_smo_batches(K, y, C, state, tolerance)

    if factor is not None and _needs_exact_gradient(K, factor, new_state, tolerance):
        new_state = yield from warm_start(K.kernel, K.X, y, C, new_state.beta)
        factor = None
    return new_state._replace(trust_radius=radius, allows_low_rank=factor is not None)


def _should_start_with_smo(K: KernelMatrix, state: DualState) -> bool:
    """Return whether this is the first round for a polynomial with at least as many terms as examples.

    The examples are then nearly orthogonal in feature space, and SMO does most of the work cheaply.
    """
    if isinstance(K.kernel, Gaussian) or state.trust_radius:
        return False
    m, n = K.X.shape
    return bool(n > MAX_LOW_DIMENSION and K.max_rank >= m)


def _find_low_rank_factor(
    K: KernelMatrix, C: float, tolerance: float
) -> Generator[None, None, LowRankFactor | None]:
    """Return a factor of K that is accurate enough for C and `tolerance`, or None to use K itself."""
    m = len(K.X)
    coarse_tolerance = 0.0
    if isinstance(K.kernel, Gaussian):
        if m <= MAX_DENSE_SIZE:
            return None
        coarse_tolerance = min(COARSE_ERROR_PER_EXAMPLE / C, MAX_COARSE_RESIDUAL)
    return (
        yield from K.compute_low_rank_factor(tolerance / (FACTOR_SAFETY_FACTOR * C * m), coarse_tolerance)
    )


def _needs_exact_gradient(K: KernelMatrix, factor: LowRankFactor, state: DualState, tolerance: float) -> bool:
    """Return whether `state` is as converged as `factor` allows, yet may not be converged for K itself."""
    # K − GᵀG is positive semidefinite, so its entry (i, j) is at most √(rᵢrⱼ) for the residuals r.
    # A violation is a difference of two gradients, which doubles the bound.
    error_bound = 2 * np.sqrt(factor.residual.max()) * np.abs(state.beta).dot(np.sqrt(factor.residual))
    attainable_violation = tolerance
    if isinstance(K.kernel, Gaussian):
        attainable_violation = max(tolerance, min(error_bound, MAX_COARSE_VIOLATION))
    return bool(tolerance - error_bound <= state.violation < attainable_violation)


def _compute_initial_radius(K: KernelMatrix, C: float) -> float:
    return min(INITIAL_RADIUS_PER_C * C, MAX_INITIAL_SCORE_CHANGE / max(K.feature_variance, MIN_VARIANCE))


def _grow_radius(K: KernelMatrix, C: float, radius: float, violation: float) -> float:
    """Return the radius after a successful step. The smaller `violation` is, the larger it may become."""
    beta_range = C / float(K.step_scales.min()) ** 0.5  # widened, or outliers' β would barely change
    max_useful_radius = max(radius, MAX_RELATIVE_STEP * beta_range / max(violation, MIN_VIOLATION))
    return float(min(RADIUS_GROWTH_FACTOR * radius, MAX_RELATIVE_RADIUS * beta_range, max_useful_radius))


def _run_smo_batches(
    K: KernelMatrix, y: Array, C: float, state: DualState, tolerance: float
) -> Generator[None, None, DualState]:
    m, n = K.X.shape
    batch_count = 1 + n // FEATURES_PER_SMO_BATCH
    step_count = 1 + SMO_ELEMENTS_PER_ROUND // (m + SMO_STEP_OVERHEAD) // batch_count
    batches = iterate_smo(K, y, C, state, tolerance, step_count)
    for _ in range(batch_count):
        state = next(batches)
        yield None
    return state


def _run_newton_step(
    K: KernelMatrix,
    y: Array,
    C: float,
    state: DualState,
    working_set: Array,
    factor: LowRankFactor | None,
    radius: float,
) -> Generator[None, None, DualState | None]:
    """Optimise the β in `working_set`. Return None unless the objective or the violation improves."""
    subproblem = _restrict_kernel(K, factor, working_set)
    residuals = state.gradient[working_set] - state.b
    lower, upper = compute_bounds(y[working_set], C)
    radii = radius * K.step_scales[working_set]
    new_values = yield from take_proximal_step(
        subproblem, state.beta[working_set], residuals, lower, upper, radii
    )
    if new_values is None:
        return None
    beta = state.beta.copy()
    beta[working_set] = new_values

    if factor is not None:
        gradient = y - factor.G.dot(beta).dot(factor.G)
    elif len(working_set) == len(y):
        gradient = y - K.dense.dot(beta)
    else:
        (changed,) = (beta != state.beta).nonzero()
        score_changes = yield from compute_weighted_sum(
            K.kernel, K.X, K.X[changed], (beta - state.beta)[changed]
        )
        gradient = state.gradient - score_changes
    new_state = evaluate_dual_state(beta, gradient, y, C)
    has_improved = new_state.objective > state.objective or new_state.violation < state.violation
    return new_state if has_improved else None


def _restrict_kernel(
    K: KernelMatrix, factor: LowRankFactor | None, indices: Array
) -> DenseKernel | LowRankKernel:
    """Return the kernel matrix of the examples at `indices`, in low-rank form if there is a `factor`."""
    is_complete = len(indices) == len(K.X)
    if factor is None:
        return DenseKernel(K.dense if is_complete else K.compute_submatrix(indices))
    return LowRankKernel(factor.G if is_complete else factor.G.take(indices, 1))
