"""The help text, search terms and code listings of the SVM topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The solid line is the decision boundary, and the dashed lines are its margins. Only the ringed"
            " examples, the support vectors, hold it in place. With the Gaussian kernel, σ sets how far "
            "each one reaches, and C sets the price of crossing a margin."
        ),
        "margin": msg(
            "The SVM looks for the widest street between two classes, and pays for each example inside it "
            "or on the wrong side. C sets the price. A large C narrows the street to suit a single outlier."
        ),
        "landmarks": msg(
            "Each landmark makes a new feature: 1 at the landmark, fading to 0 with distance. The model "
            "adds up these bumps, each with a weight. The boundary is where the sum crosses zero."
        ),
        "search": msg(
            "Each cell is one SVM, trained with its own C and σ and judged on the validation set. The "
            "outlined cell has the lowest error. The test set takes no part in the choice."
        ),
    },
    search_terms={
        "fit": (msg("support vector machine"), msg("Gaussian kernel"), msg("support vector")),
        "margin": (msg("large margin"), msg("hinge loss"), msg("outlier")),
        "landmarks": (msg("landmark"), msg("similarity"), msg("kernel")),
        "search": (msg("grid search"),),
    },
    code_listings=(
        "kernels:Gaussian",
        "kernels:Polynomial",
        "kernels:compute_similarity",
        "svm:hinge",
        "svm:iterate_smo",
    ),
    octave_line="f = exp(-sum((X - l) .^ 2, 2) / (2 * sigma ^ 2));",
    numpy_line="f = np.exp(-((X - l) ** 2).sum(axis=1) / (2 * sigma**2))",
)
