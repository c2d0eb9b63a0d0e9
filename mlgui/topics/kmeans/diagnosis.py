"""The findings on a clustering: too few iterations, unscaled features, empty clusters and local optima."""

from typing import Any

import numpy as np

from mlgui.base.arrays import Array, find_nonconstant_columns
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.diagnosis.convergence import make_more_iterations_finding
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.engine.kmeans import KMeansState
from mlgui.topics.kmeans.problem import MAX_ITERATIONS, ClusteringProblem

LOCAL_OPTIMUM_RATIO = 1.05  # of J to the lowest known J; above it, a run is in a local optimum
DISTORTION_TOLERANCE = 1e-12  # relative to the variance of X; a smaller difference in J is rounding error
MAX_STD_RATIO = 10  # between two features' standard deviations; above it, they need scaling
MIN_RELATIVE_STD = 1e-6  # within clusters, relative to the whole; below it, a feature counts as constant
ITERATION_INCREASE_FACTOR = 10
MAX_SMALL_PROBLEM_SIZE = 50_000  # m × K
SMALL_PROBLEM_RESTART_COUNT = 30
LARGE_PROBLEM_RESTART_COUNT = 5


def diagnose_clustering(
    problem: ClusteringProblem,
    state: KMeansState,
    *,
    iterations: int,
    scaling: str,
    seed: int,
    has_custom_centroids: bool,
) -> list[Finding]:
    """Return the faults of the final `state`, judged against the best of several k-means++ restarts."""
    if state.labels is None or not state.is_converged:
        message = msg("After {rounds} rounds, points are still changing cluster.", rounds=iterations)
        more_iterations = max(MAX_ITERATIONS, ITERATION_INCREASE_FACTOR * iterations)
        return [make_more_iterations_finding(message, more_iterations)]

    k = len(state.centroids)
    is_small = len(problem.X) * k <= MAX_SMALL_PROBLEM_SIZE
    restart_count = SMALL_PROBLEM_RESTART_COUNT if is_small else LARGE_PROBLEM_RESTART_COUNT
    # The fix repeats this search with the same seed, so it reaches the J that the message quotes.
    best = problem.find_best_restart(k, "kmeans++", seed, restart_count)
    fix: dict[str, Any] = {"init": "kmeans++", "restarts": restart_count}
    if has_custom_centroids:
        fix["centroids"] = None
    action = msg("Keep the best of {restarts} starts", restarts=restart_count)

    findings = []
    if scaling != "standard" and (evidence := _describe_dominant_feature(problem, best.centroids)):
        findings.append(make_scaling_finding(evidence, fix))
    if empty_count := k - len(np.unique(state.labels)):
        message = msg(
            "{empty} of the {k} centroids won no example, so never moved to help.", empty=empty_count, k=k
        )
        findings.append(Finding(FindingCode.EMPTY_CLUSTER, msg("a cluster is empty"), message, fix, action))
    if state.distortion > LOCAL_OPTIMUM_RATIO * best.distortion + DISTORTION_TOLERANCE * problem.X.var():
        message = msg(
            "No half-step improves on J = {cost}, yet another start reaches {best}.",
            cost=state.distortion,
            best=best.distortion,
        )
        title = msg("it is stuck in a local optimum")
        findings.append(Finding(FindingCode.LOCAL_OPTIMUM, title, message, fix, action))
    return findings


def _describe_dominant_feature(problem: ClusteringProblem, centroids: Array) -> Message | None:
    """Return the evidence that one feature dominates the distances, or None if none does.

    Well-separated clusters can give one feature a large standard deviation, so the ratio must also exceed
    `MAX_STD_RATIO` within the clusters of `centroids`.
    """
    X = problem.X
    stds = X.std(axis=0)
    within_stds = (X - centroids[problem.assign_clusters(centroids)]).std(axis=0)
    min_within_std = within_stds[within_stds > MIN_RELATIVE_STD * stds].min(initial=np.inf)
    nonzero_stds = stds[find_nonconstant_columns(X)]
    if (
        within_stds.max() / min_within_std > MAX_STD_RATIO
        and nonzero_stds.max() > MAX_STD_RATIO * nonzero_stds.min()
    ):
        return msg(
            "“{name}” spreads {ratio} times wider than another feature, so it alone decides the clusters.",
            name=problem.dataset.get_axis_label(int(within_stds.argmax())),
            ratio=float(nonzero_stds.max() / nonzero_stds.min()),
        )
    return None
