"""The descriptions, search terms and code listings of the debug topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "surfaces": msg(
            "Six optimisers start from the same point on a cost surface. Some follow only the slope, some "
            "remember earlier steps, and some use the curvature. Drag the start or change the surface to "
            "see where each one struggles."
        ),
        "log": msg(
            "This is the cost that a training program logged as it ran. The shape of the curve can show "
            "divergence, noise or a stall. If the validation cost rises while the training cost falls, the "
            "model is overfitting."
        ),
        "function": msg(
            "The optimisers are running on the cost function that you passed from Python. With more than "
            "two parameters, the map is only a slice of it. If you gave a gradient, it is checked against a "
            "numerical one."
        ),
    },
    search_terms={
        "surfaces": (msg("optimiser"), msg("momentum"), msg("RMSProp"), msg("Adam"), msg("L-BFGS")),
        "log": (msg("loss curve"), msg("early stopping")),
    },
    code_listings=(
        "optimisation.gradient_descent:iterate_gradient_descent",
        "optimisation.update_rules:OptimiserState",
        "optimisation.newton:iterate_newton",
        "optimisation.lbfgs:iterate_lbfgs",
        "optimisation.gradient_check:compute_numerical_gradient",
    ),
    octave_line="theta = theta - alpha * grad(theta);",
    numpy_line="theta = theta - alpha * grad(theta)",
)
