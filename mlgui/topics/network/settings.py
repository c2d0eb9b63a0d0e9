"""The playground's settings. The topic's other scenes reuse some of them."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    IntegerListSetting,
    Invalidates,
    MultiChoiceSetting,
    NumberSetting,
    ToggleSetting,
    VectorSetting,
)
from mlgui.models import network_training
from mlgui.topics.network.fault_injection import BUG
from mlgui.topics.network.input_terms import INPUT_TERMS

INITIALISATION = ChoiceSetting(
    key="init",
    label=msg("Initial weights"),
    help=msg("From zero, every hidden unit in a layer gets the same updates, and stays the same."),
    default="random",
    options={"random": msg("Random, within ±ε"), "zero": msg("All zero")},
    invalidates=Invalidates.START,
)


def _uses_random_initialisation(settings: SceneSettings) -> bool:
    return settings.get_value(INITIALISATION) == "random"


class PlaygroundSettings(SceneSettings):
    input_terms = MultiChoiceSetting(
        key="inputs",
        label=msg("Inputs"),
        help=msg("What the network is given of the first two features. It is always given any others."),
        default=("x1", "x2"),
        options={key: term.label for key, term in INPUT_TERMS.items()},
        invalidates=Invalidates.DATA,
        location=ControlLocation.PLOT,
    )
    hidden_sizes = IntegerListSetting(
        key="hidden",
        label=msg("Hidden layers"),
        help=msg("The units in each hidden layer, such as 4, 2."),
        default=(4, 2),
        max_length=6,
        max_value=256,
        invalidates=Invalidates.START,
        location=ControlLocation.MORE,
    )
    alpha = network_training.ALPHA
    activation = network_training.ACTIVATION
    lam = replace(shared_settings.LAMBDA, default=0.0, slider_range=(1e-3, 100))
    batch_size = network_training.BATCH_SIZE
    initialisation = INITIALISATION
    initial_range = NumberSetting[float | None](
        key="init_range",
        symbol="ε",
        label=msg("Initial range ε"),
        help=msg("Random weights start within ±ε. By default each layer has √(6 / (inputs + units))."),
        default=None,
        slider_range=(0.001, 100),
        limits=(0, 1e6),
        is_logarithmic=True,
        invalidates=Invalidates.START,
        location=ControlLocation.MORE,
        visible_if=_uses_random_initialisation,
    )
    penalty = ChoiceSetting(
        key="penalty",
        label=msg("Penalty"),
        help=msg("L2 shrinks all weights. L1 drives some of them to zero."),
        default="l2",
        options={"l2": "L2: λ/2m Σ Θ²", "l1": "L1: λ/m Σ |Θ|"},
        location=ControlLocation.MORE,
    )
    solver = network_training.SOLVER
    iterations = replace(network_training.ITERATIONS, default=200)
    tolerance = shared_settings.TOLERANCE
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    holdout = shared_settings.HOLDOUT
    weight_seed = NumberSetting(
        key="start",
        label=msg("Random start"),
        help=msg("Which random weights to start from. The data stays the same."),
        default=1,
        slider_range=(1, 20),
        limits=(1, 10**6),
        is_integer=True,
        invalidates=Invalidates.START,
        location=ControlLocation.MORE,
    )
    weights = VectorSetting[None](
        key="weights",
        label=msg("Weights set by hand"),
        help=msg("Every weight, each Θ column by column. Dragging an edge of the diagram fills this in."),
        default=None,
        invalidates=Invalidates.START,
        location=ControlLocation.MORE,
        reset_on_change_of=("hidden", "inputs", "init", "init_range", "start"),
    )
    bug = replace(BUG, location=ControlLocation.MORE)
    discretise = ToggleSetting(
        key="discretise",
        label=msg("Flat colours"),
        help=msg("Shows only the winning class, not how sure the network is."),
        default=False,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.MORE,
    )
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y
    cost_axis = shared_settings.COST_AXIS
