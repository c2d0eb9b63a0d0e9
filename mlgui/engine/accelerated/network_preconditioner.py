"""An L-BFGS preconditioner for networks whose hidden activations are not centred on 0."""

from mlgui.base.arrays import Array
from mlgui.engine.neural_network import Network


def precondition_gradient(network: Network, gradient: Array) -> Array:
    """Return the change of θ that follows the gradient of an equivalent network with centred activations.

    Sigmoid units all output about ½, so together they act as a second bias unit, which makes J
    ill-conditioned. With c = `network.activation.centre`, W (a − c) + b′ equals W a + b for b = b′ − c Σ W.
    If P is that linear map from (b′, W) to (b, W), the result is P Pᵀ `gradient`.
    """
    centre = network.activation.centre
    if not centre:
        return gradient
    direction = gradient.copy()
    for W in network.get_weight_matrices(direction)[1:]:
        W[1:] -= centre * W[0]  # Pᵀ
        W[0] -= centre * W[1:].sum(axis=0)  # P
    return direction
