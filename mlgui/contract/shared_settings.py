"""Settings that mean the same in every topic. A scene adjusts one with `dataclasses.replace`."""

from mlgui.base.messages import msg
from mlgui.contract.settings import (
    ChoiceSetting,
    ColumnSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    TextSetting,
    ToggleSetting,
    VectorSetting,
)

SEED = NumberSetting(
    key="seed",
    label=msg("Seed"),
    help=msg("The same seed gives the same generated data and the same split."),
    default=0,
    slider_range=(0, 99),
    limits=(0, 2**32 - 1),
    is_integer=True,
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
SIZE = NumberSetting(
    key="size",
    symbol="m",
    label=msg("Examples m"),
    help=msg("How many examples to generate."),
    default=200,
    slider_range=(10, 10_000),
    limits=(0, 5_000_000),
    is_logarithmic=True,
    is_integer=True,
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
NOISE = NumberSetting(
    key="noise",
    label=msg("Noise"),
    help=msg("How far generated examples stray from the pattern."),
    default=0.2,
    slider_range=(0, 1),
    limits=(0, 100),
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
FEATURES = NumberSetting(
    key="features",
    label=msg("Features n"),
    help=msg("How many features to generate."),
    default=10,
    slider_range=(1, 300),
    limits=(1, 5000),
    is_logarithmic=True,
    is_integer=True,
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
TEXT = TextSetting(
    key="text",
    label=msg("Your text"),
    help=msg("It is painted into the picture, and then read back from the pixels."),
    default="",
    invalidates=Invalidates.DATA,
)
GENERATOR_SETTINGS = (SIZE, NOISE, FEATURES, TEXT)

HOLDOUT = NumberSetting(
    key="holdout",
    label=msg("Held-out share"),
    help=msg("The share of rows kept from training, to test the model on. They are drawn hollow."),
    default=0.3,
    slider_range=(0, 0.9),
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
SCALING = ChoiceSetting(
    key="scaling",
    label=msg("Feature scaling"),
    help=msg("Brings the features to a similar range. It is fitted on the training rows."),
    default="standard",
    options={
        "none": msg("None"),
        "max": msg("Divide by max |x|"),
        "minmax": msg("Min–max, 0 to 1"),
        "mean": msg("Mean: (x − μ) / range"),
        "standard": msg("Standard: (x − μ) / s"),
    },
    invalidates=Invalidates.DATA,
)
DROP_REDUNDANT = ToggleSetting(
    key="drop_redundant",
    label=msg("Drop redundant features"),
    help=msg("Leaves out each feature that the ones before it determine."),
    default=False,
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
ALPHA = NumberSetting(
    key="alpha",
    symbol="α",
    label=msg("Learning rate α"),
    help=msg("The size of each gradient descent step. Too small crawls; too large overshoots."),
    default=0.1,
    slider_range=(1e-4, 10),
    limits=(1e-300, 1e300),
    is_logarithmic=True,
)
LAMBDA = NumberSetting(
    key="lambda",
    symbol="λ",
    label=msg("Regularisation λ"),
    help=msg("The penalty on large weights. More of it gives a smoother, simpler fit."),
    default=1.0,
    slider_range=(1e-3, 1000),
    limits=(0, 1e12),
    is_logarithmic=True,
)
DEGREE = NumberSetting(
    key="degree",
    label=msg("Polynomial degree"),
    help=msg("Adds every product of the features up to this degree, so that the fit can bend."),
    default=1,
    slider_range=(1, 10),
    is_integer=True,
)
ITERATIONS = NumberSetting(
    key="iterations",
    label=msg("Iterations"),
    help=msg("The most steps that the run may take."),
    default=400,
    slider_range=(1, 10_000),
    limits=(0, 1_000_000),
    is_logarithmic=True,
    is_integer=True,
)
BATCH_SIZE = NumberSetting(
    key="batch_size",
    symbol="b",
    label=msg("Batch size b"),
    help=msg("How many examples each update looks at. Fewer give quicker, noisier updates."),
    default=10,
    slider_range=(1, 1000),
    limits=(1, 10**7),
    is_logarithmic=True,
    is_integer=True,
)
TOLERANCE = NumberSetting(
    key="tolerance",
    symbol="ε",
    label=msg("Tolerance ε"),
    help=msg("The convergence test: stop when a step changes J by less than ε. At 0 it never stops early."),
    default=1e-9,
    slider_range=(1e-12, 1),
    limits=(0, 1e100),
    is_logarithmic=True,
    location=ControlLocation.MORE,
)
SOLVER_LABELS = {
    "gradient": msg("Gradient descent"),
    "normal": msg("Normal equation"),
    "newton": msg("Newton"),
    "lbfgs": msg("L-BFGS"),
    "momentum": msg("Momentum"),
    "rmsprop": msg("RMSProp"),
    "adam": msg("Adam"),
}


def create_solver_setting(*names: str, default: str, location: ControlLocation) -> ChoiceSetting:
    """Return the `solver` setting whose options are the keys `names` of `SOLVER_LABELS`."""
    return ChoiceSetting(
        key="solver",
        label=msg("Solver"),
        help=msg("The method that minimises J."),
        default=default,
        options={name: SOLVER_LABELS[name] for name in names},
        location=location,
    )


COST_AXIS = ChoiceSetting(
    key="cost_axis",
    label=msg("Cost axis"),
    help=msg("A log axis shows the late, small gains."),
    default="linear",
    options={"linear": msg("Linear"), "log": msg("Log")},
    invalidates=Invalidates.VIEW,
    location=ControlLocation.PLOT,
)
CAMERA = VectorSetting(
    key="camera",
    label=msg("Camera"),
    help=msg("The turn and tilt of the 3-D picture, in degrees."),
    default=(-35.0, 28.0),
    length=2,
    invalidates=Invalidates.VIEW,
    location=ControlLocation.PLOT,
)
PLOT_X = ColumnSetting[None](
    key="plot_x",
    label=msg("Plot across"),
    help=msg("The feature on the horizontal axis. Training uses them all."),
    default=None,
    invalidates=Invalidates.VIEW,
    location=ControlLocation.MORE,
)
PLOT_Y = ColumnSetting[None](
    key="plot_y",
    label=msg("Plot upwards"),
    help=msg("The feature on the vertical axis. Training uses them all."),
    default=None,
    invalidates=Invalidates.VIEW,
    location=ControlLocation.MORE,
)
