"""The help text, search terms and code listings of the logistic regression scenes."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The shading is the model's probability for each class, and the decision boundary is where its "
            "answer changes. A higher degree lets the boundary bend, and λ smooths it. The cost plot races "
            "three ways of finding the same minimum."
        ),
        "why": msg(
            "A straight line and a sigmoid are fitted to the same yes-or-no examples. One far example tilts "
            "the line and moves its decision, but hardly affects the sigmoid. The cost curves show why the "
            "sigmoid is trained with the log cost: squared error is not convex."
        ),
    },
    search_terms={
        "fit": (
            msg("logistic regression"),
            msg("decision boundary"),
            msg("one-vs-all"),
            msg("Newton's method"),
        ),
        "why": (msg("sigmoid"), msg("cross-entropy"), msg("convex")),
    },
    code_listings=(
        "logistic_regression:sigmoid",
        "logistic_regression:compute_example_cost",
        "logistic_regression:CrossEntropy",
        "optimisation.newton:iterate_newton",
    ),
    octave_line="theta = theta - alpha / m * X' * (1 ./ (1 + exp(-X * theta)) - y);",
    numpy_line="theta = theta - alpha / m * X.T @ (1 / (1 + np.exp(-X @ theta)) - y)",
)
