"""The help text, search terms and code listings of the bias and variance topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "curves": msg(
            "Each curve shows the training or validation error as one thing changes: the number of "
            "examples, the model's size, or λ. Two high errors close together mean bias. A wide gap between"
            " them means variance."
        ),
        "remedies": msg(
            "Each row is one thing you could try next. The diagnosis predicts whether it should help, and "
            "the bar shows the validation error after really trying it. A bar that ends short of the line "
            "is an improvement."
        ),
        "selection": msg(
            "Each trial draws new data, picks a degree and reports its test error. The bars compare that "
            "report with the error on fresh data. A model picked on the test set looks better than it is."
        ),
        "data": msg(
            "Four algorithms learn from more and more examples. When the features determine y, the flexible"
            " ones keep improving. When the telling features are missing, more data cannot replace them."
        ),
    },
    search_terms={
        "curves": (msg("learning curve"), msg("validation curve"), msg("bias"), msg("variance")),
        "remedies": (msg("high bias"), msg("high variance")),
        "selection": (msg("model selection"), msg("validation set"), msg("test set")),
        "data": (msg("large data sets"), msg("nearest neighbours")),
    },
    code_listings=(
        "linear_regression:compute_hypothesis",
        "linear_regression:LeastSquares",
        "linear_regression:solve_ridge",
    ),
    octave_line="J_cv = sum((Xval * theta - yval) .^ 2) / (2 * length(yval));",
    numpy_line="J_cv = ((Xval @ theta - yval) ** 2).mean() / 2",
)
