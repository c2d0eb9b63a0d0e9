"""The playground's diagnosis: the gradient, then symmetry, then convergence, then bias and variance."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.convergence import (
    Fix,
    classify_convergence,
    describe_convergence,
    describe_fix,
    make_convergence_finding,
)
from mlgui.diagnosis.gradient_check import check_gradient
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.topics.network.baseline import DEFAULT_INITIALISATION, TrainingBaseline, prepare_baseline_problem
from mlgui.topics.network.fault_injection import make_bug_finding
from mlgui.topics.network.generalisation import diagnose_generalisation
from mlgui.topics.network.problem import PlaygroundResult

GRADIENT_CHECK_EPSILON = 1e-7
MIN_DERIVATIVE_SCALE = 1e-4  # so that rounding does not count as a mismatch where the gradient vanishes
MAX_GRADIENT_MISMATCH = 1e-4
SYMMETRY_TOLERANCE = 1e-7  # relative
MAX_INSPECTED_ROW_COUNT = 2000
MAX_DERIVATIVES = {"sigmoid": 0.25, "tanh": 1.0}  # of the activation functions that saturate
SATURATED_DERIVATIVE_FRACTION = 0.04  # of the maximum; an activation with a smaller g′(z) is saturated
MAX_SATURATED_FRACTION = 0.7  # of a layer's activations


def diagnose_network(result: PlaygroundResult) -> list[Finding]:
    """Return the findings of the first check that fails, since it makes the later ones meaningless."""
    if (mismatch := _measure_gradient_mismatch(result)) > MAX_GRADIENT_MISMATCH:
        message = msg("Back-propagation and J's measured slope differ by {share:.2%}.", share=mismatch)
        return [make_bug_finding(message)]
    baseline = TrainingBaseline(result)
    if findings := _diagnose_symmetry(result, baseline):
        return findings
    if result.termination.status is RunStatus.DIVERGED or baseline.outperforms(result.final_state):
        return _diagnose_convergence(result, baseline)
    return diagnose_generalisation(result)


def _measure_gradient_mismatch(result: PlaygroundResult) -> float:
    """Return the relative error of the gradient along one random direction, at a random θ.

    One direction needs only three forward passes, whatever the number of weights.
    """
    objective = prepare_baseline_problem(result).create_trainer(result.settings).objective
    rng = np.random.default_rng(0)
    theta = objective.network.initialise_weights(rng)
    direction = objective.network.initialise_weights(rng)
    check = check_gradient(
        objective,
        theta,
        [GRADIENT_CHECK_EPSILON],
        directions=direction[None],
        compute_cost=objective.compute_cost,
    )
    # The scale is the norm of the terms of ∇J · direction, since their sum can cancel to nearly 0.
    scale = np.linalg.norm(check.gradient * direction) + MIN_DERIVATIVE_SCALE
    return float(abs(check.numerical[0] - check.analytic[0]) / scale)


def _diagnose_symmetry(result: PlaygroundResult, baseline: TrainingBaseline) -> list[Finding]:
    """Report the first hidden layer whose units all have the same weights."""
    state = result.final_state
    for layer, W in enumerate(state.network.get_weight_matrices(state.theta)[:-1], 1):
        unit_count = W.shape[1]
        if unit_count > 1 and np.allclose(W, W[:, :1], rtol=SYMMETRY_TOLERANCE, atol=0):
            message = msg(
                "All {count} units of hidden layer {layer} have the same weights. They started alike, so "
                "they get the same updates, and act as one unit.",
                layer=layer,
                count=unit_count,
            )
            title = msg("the hidden units are identical")
            fix = baseline.find_smallest_fix(DEFAULT_INITIALISATION)
            action = msg("Start from random weights")
            return [Finding(FindingCode.SYMMETRIC_WEIGHTS, title, message, fix, action)]
    return []


def _diagnose_convergence(result: PlaygroundResult, baseline: TrainingBaseline) -> list[Finding]:
    """Explain why the run missed the baseline's cost. Causes come before their effects."""
    fix = baseline.find_smallest_fix({})
    convergence = _make_optimiser_finding(result, fix, baseline.cost)
    inactive_units = _diagnose_inactive_units(result, fix)
    if convergence.code is FindingCode.DIVERGING and result.settings.activation != "relu":
        findings = [convergence, *inactive_units]
    else:
        findings = [*inactive_units, convergence]
    if "scaling" in fix:
        max_input = float(np.abs(result.problem.training_set.X).max())
        evidence = msg(
            "Inputs reach {largest}, but the weights are sized for inputs near 1.", largest=max_input
        )
        findings.insert(0, make_scaling_finding(evidence, fix))
    return findings


def _make_optimiser_finding(result: PlaygroundResult, fix: Fix, reachable_cost: float) -> Finding:
    """Infer the fault from `fix`: a lower α means that α is too large, and a new start a local minimum."""
    costs = result.get_series_since_last_event("cost")
    alpha = result.problem.resolve_alpha(result.settings)
    is_alpha_too_large = result.settings.solver != "lbfgs" and fix.get("alpha", alpha) < alpha
    code = classify_convergence(result.termination.status, is_alpha_too_large=is_alpha_too_large)
    if code is not FindingCode.DIVERGING and fix.keys() == {"start"}:
        code = FindingCode.LOCAL_OPTIMUM
        message = msg(
            "From this start J ends at {cost}. From another it can get to {best}.",
            cost=costs[-1],
            best=reachable_cost,
        )
    else:
        message = describe_convergence(code, alpha, costs, reachable_cost)
    return make_convergence_finding(code, message, fix, _describe_network_fix(fix))


def _diagnose_inactive_units(result: PlaygroundResult, fix: Fix) -> list[Finding]:
    """Report the first hidden layer where g′(z) ≈ 0 blocks back-propagation: dead or saturated units."""
    state = result.final_state
    activation = result.settings.activation
    X = result.problem.training_set.X[:MAX_INSPECTED_ROW_COUNT]
    changes_initialisation = not fix.keys().isdisjoint(DEFAULT_INITIALISATION)
    action = msg("Start from smaller weights") if changes_initialisation else _describe_network_fix(fix)
    for layer, a in enumerate(state.network.propagate_forward(state.theta, X)[1:-1], 1):
        derivatives: Array = state.network.activation.derivative(a)
        unit_count = a.shape[1]
        if activation == "relu":
            dead_count = unit_count - int(derivatives.any(axis=0).sum())
            if dead_count >= unit_count / 2:
                message = msg(
                    "{dead} of the {count} units in hidden layer {layer} give 0 for every example. "
                    "ReLU has no slope there, so they cannot learn.",
                    dead=dead_count,
                    count=unit_count,
                    layer=layer,
                )
                return [Finding(FindingCode.DEAD_UNITS, msg("units have died"), message, fix, action)]
        elif activation in MAX_DERIVATIVES:
            threshold = SATURATED_DERIVATIVE_FRACTION * MAX_DERIVATIVES[activation]
            saturated_fraction = float(np.mean(derivatives < threshold))
            if saturated_fraction > MAX_SATURATED_FRACTION:
                message = msg(
                    "In hidden layer {layer}, {share:.0%} of the activations lie on the flat ends of g(z), "
                    "so hardly any error flows back.",
                    layer=layer,
                    share=saturated_fraction,
                )
                return [Finding(FindingCode.SATURATED, msg("the units are saturated"), message, fix, action)]
    return []


def _describe_network_fix(fix: Fix) -> Message:
    """Extend `describe_fix` to the settings that only a network has."""
    if fix.keys() == {"start"}:
        return msg("Use random start {start}", **fix)
    if fix.keys() == {"batch_size"}:
        return msg("Use the usual batch size")
    if fix and fix.keys() <= DEFAULT_INITIALISATION.keys():
        return msg("Use the usual initial weights")
    return describe_fix(fix)
