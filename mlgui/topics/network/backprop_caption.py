"""The formula and the worked arithmetic of each step of back-propagation."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, format_subscript, msg, tr
from mlgui.topics.network.backprop import BackpropPhase, BackpropState, list_phases
from mlgui.topics.network.notation import format_layer_superscript, format_weight_name
from mlgui.views.scene_view import Caption

type Derivation = tuple[str, list[Text]]  # a formula in LaTeX, and the lines that apply it

STEP_NAMES = {
    BackpropPhase.FORWARD: msg("Forward"),
    BackpropPhase.BACKWARD: msg("Backward"),
    BackpropPhase.GRADIENT: msg("Gradient"),
    BackpropPhase.UNROLLED: msg("Unroll"),
}


def format_compact_number(value: float) -> str:
    """Like `format_number`, but a magnitude below 1 gets two significant digits and up to three decimals."""
    return format_number(round(float(value), 3), 2) if abs(value) < 1 else format_number(value)


def make_backprop_caption(state: BackpropState, y: int) -> Caption:
    """Return the caption of `state.step`, for an example whose label is `y`."""
    formula, lines = _describe_step(state, y)
    has_output = state.step >= state.depth
    readouts = [
        (tr("Output h(x)"), format_number(state.a[-1][0]) if has_output else "—"),
        (tr("Cost J"), format_number(state.cost) if has_output else "—"),
    ]
    later_phases = list_phases(state.depth)[state.step + 1 :]
    return Caption(formula, lines, readouts, STEP_NAMES[later_phases[0]] if later_phases else msg("Done"))


def _describe_step(state: BackpropState, y: int) -> Derivation:
    match state.phase:
        case BackpropPhase.INPUT:
            return "a^{(1)} = x", [msg("The example goes in. Step forwards.")]
        case BackpropPhase.FORWARD:
            return _describe_weighted_sums(state)
        case BackpropPhase.BACKWARD:
            is_output_layer = state.current_layer == state.depth
            return _describe_output_error(state, y) if is_output_layer else _describe_hidden_errors(state)
        case BackpropPhase.GRADIENT:
            return _describe_gradient(state)
        case BackpropPhase.UNROLLED:
            vectors = ";\\ ".join(rf"D^{{({layer + 1})}}(:)" for layer in range(state.depth))
            text = msg("An optimiser wants one vector, so the matrices are laid out column by column.")
            return rf"\nabla J = [{vectors}]", [text]


def _format_dot_product(weights: Array, values: Array) -> str:
    terms = (
        f"{format_compact_number(weight)} × {format_compact_number(value)}"
        for weight, value in zip(weights, values, strict=True)
    )
    return " + ".join(terms).replace("+ −", "− ")


def _describe_weighted_sums(state: BackpropState) -> Derivation:
    k = state.current_layer
    Theta = state.network.get_weight_matrices(state.theta)[k - 1].T
    inputs = np.append(1, state.a[k - 1])
    lines: list[Text] = [
        f"z{format_layer_superscript(k + 1)}{format_subscript(j + 1)} = "
        f"{_format_dot_product(weights, inputs)} = {format_compact_number(state.z[k - 1][j])}"
        for j, weights in enumerate(Theta)
    ]
    formula = rf"z^{{({k + 1})}} = \Theta^{{({k})}} a^{{({k})}},\quad a^{{({k + 1})}} = g(z^{{({k + 1})}})"
    return formula, lines


def _describe_output_error(state: BackpropState, y: int) -> Derivation:
    k = state.depth
    h = format_compact_number(state.a[k][0])
    delta = format_compact_number(state.deltas[-1][0])
    lines: list[Text] = [
        f"δ{format_layer_superscript(k + 1)} = {h} − {y} = {delta}",
        msg("How far off the output is."),
    ]
    return rf"\delta^{{({k + 1})}} = a^{{({k + 1})}} - y", lines


def _describe_hidden_errors(state: BackpropState) -> Derivation:
    k = state.current_layer
    W = state.network.get_weight_matrices(state.theta)[k]
    derivatives = state.network.activation.derivative(state.a[k])
    lines: list[Text] = [
        f"δ{format_layer_superscript(k + 1)}{format_subscript(j + 1)} = "
        f"({_format_dot_product(weights, state.deltas[k])}) × {format_compact_number(derivatives[j])} = "
        f"{format_compact_number(state.deltas[k - 1][j])}"
        for j, weights in enumerate(W[1:])
    ]
    formula = (
        rf"\delta^{{({k + 1})}} = (\Theta^{{({k + 1})}})^T \delta^{{({k + 2})}} \odot g'(z^{{({k + 1})}})"
    )
    return formula, lines


def _describe_gradient(state: BackpropState) -> Derivation:
    """Work through the weight from x₁ to the first unit, which follows the first layer's biases in θ."""
    index = state.network.layer_sizes[1]
    delta = format_compact_number(state.deltas[0][0])
    a = format_compact_number(state.a[0][0])
    derivative = format_compact_number(state.gradient[index])
    lines: list[Text] = [
        msg("Each weight's slope: the δ at its end times the a at its start."),
        f"{format_weight_name(state.network, index, 'D')} = {delta} × {a} = {derivative}",
    ]
    return r"D_{ij}^{(l)} = \frac{\partial J}{\partial \Theta_{ij}^{(l)}} = \delta_i^{(l+1)} a_j^{(l)}", lines
