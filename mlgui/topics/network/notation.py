"""The course's notation for layers and weights, as Unicode text."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_subscript, format_superscript
from mlgui.engine.neural_network import Network


def format_layer_superscript(layer: int) -> str:
    """Return the ⁽ˡ⁾ of Θ⁽ˡ⁾, for the 1-based `layer`."""
    return f"⁽{format_superscript(layer)}⁾"


def get_weight_indices(network: Network) -> list[Array]:
    """Return, for each layer's W (inputs + 1, units), the index in θ of each element."""
    return network.get_weight_matrices(np.arange(network.parameter_count))


def format_weight_name(network: Network, index: int, symbol: str = "Θ") -> str:
    """Return the name of θ[`index`], such as Θ⁽¹⁾₂,₀: the layer, the unit, and the input (0 for the bias)."""
    for layer, indices in enumerate(get_weight_indices(network), 1):
        if index <= indices[-1, -1]:
            source, unit = divmod(index - int(indices[0, 0]), indices.shape[1])
            subscript = f"{format_subscript(unit + 1)},{format_subscript(source)}"
            return f"{symbol}{format_layer_superscript(layer)}{subscript}"
    raise IndexError(f"index {index} is out of range for {network.parameter_count} weights")
