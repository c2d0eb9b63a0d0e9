"""The help text, search terms and code listings of the linear regression scenes."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The line is the model's guess, and the cost J says how far it is from the points. Each point of "
            "the contour map is one line. Gradient descent walks downhill on that map, in steps whose size "
            "is set by α."
        ),
        "byhand": msg(
            "You choose the parameters yourself. Each choice is one line over the data and one point on the "
            "cost plot: try to reach the lowest."
        ),
        "normal": msg(
            "The normal equation finds the best parameters in one calculation, with no α and no steps. Its "
            "work grows quickly with the number of features, which is when gradient descent wins."
        ),
        "vectorise": msg(
            "One prediction, θᵀx, is computed with a loop and as a vector product, and both are timed on "
            "this computer. The numbers agree; the time does not."
        ),
    },
    search_terms={
        "fit": (
            msg("gradient descent"),
            msg("learning rate"),
            msg("feature scaling"),
            msg("linear regression"),
        ),
        "byhand": (msg("cost function"), msg("hypothesis")),
        "normal": (msg("normal equation"),),
        "vectorise": (msg("vectorisation"),),
    },
    code_listings=(
        "linear_regression:compute_hypothesis",
        "linear_regression:LeastSquares",
        "optimisation.gradient_descent:iterate_gradient_descent",
        "linear_regression:solve_normal_equation",
        "linear_regression:compute_hypothesis_by_loop",
    ),
    octave_line="theta = theta - alpha / m * X' * (X * theta - y);",
    numpy_line="theta = theta - alpha / m * X.T @ (X @ theta - y)",
)
