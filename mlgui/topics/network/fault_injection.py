"""Common bugs in back-propagation, which the user can inject and gradient checking detects."""

from dataclasses import dataclass, replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.settings import ChoiceSetting
from mlgui.diagnosis.gradient_check import make_gradient_finding
from mlgui.engine.neural_network import NetworkCost

BUG = ChoiceSetting(
    key="bug",
    label=msg("Planted bug"),
    help=msg("A classic mistake in back-propagation. J itself stays right."),
    default="none",
    options={
        "none": msg("None"),
        "no-sigmoid-gradient": msg("δ lacks the factor g′(z)"),
        "regularised-bias": msg("The biases are regularised"),
        "missing-average": msg("Δ is not divided by m"),
    },
)


@dataclass(frozen=True, eq=False)
class FaultInjectedCost(NetworkCost):
    """An objective whose J is correct, and whose gradient has the error that `bug` causes."""

    bug: str = "none"  # an option of `BUG`

    def _compute_gradient(self, theta: Array, layers: list[Array], Y: Array) -> Array:
        network = self.network
        gradient = super()._compute_gradient(theta, layers, Y)
        match self.bug:
            case "no-sigmoid-gradient":
                faulty = replace(network, activation=network.activation._replace(derivative=np.ones_like))
                faulty_Delta = faulty.accumulate_gradients(theta, layers, Y)
                gradient += (faulty_Delta - network.accumulate_gradients(theta, layers, Y)) / len(Y)
            case "regularised-bias":
                gradient += np.where(network.regularisation_mask, 0, self.lam / len(self.X) * theta)
            case "missing-average":
                gradient += network.accumulate_gradients(theta, layers, Y) * (1 - 1 / len(Y))
        return gradient


def make_bug_finding(evidence: Message) -> Finding:
    """Return the bad-gradient finding, whose fix removes the injected bug."""
    return make_gradient_finding(evidence, {"bug": "none"}, msg("Remove the bug"))
