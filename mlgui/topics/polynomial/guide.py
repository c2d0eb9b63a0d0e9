"""The help text, search terms and code listings of the polynomial regression scenes."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The curve is a polynomial fitted to the training points and judged on points it has not seen. A "
            "higher degree lets it bend more, until it follows the noise. λ charges for large parameters, "
            "which smooths it again."
        ),
        "features": msg(
            "Linear regression can draw curves if it is given features made from x, such as x² or √x. Your "
            "choice decides the shape, above all beyond the data. Such features differ hugely in size, so "
            "gradient descent needs them scaled."
        ),
        "samples": msg(
            "Each thin curve is the same model fitted to a fresh noisy sample of one true curve. Bias is how "
            "far their average is from the truth. Variance is how much they differ from each other."
        ),
    },
    search_terms={
        "fit": (msg("overfitting"), msg("underfitting"), msg("regularisation"), msg("polynomial regression")),
        "features": (msg("choosing features"),),
        "samples": (msg("bias"), msg("variance")),
    },
    code_listings=("features.polynomial:expand_features", "linear_regression:solve_ridge"),
    octave_line="theta = (X' * X + lambda * diag([0; ones(n, 1)])) \\ (X' * y);",
    numpy_line="theta = np.linalg.solve(X.T @ X + lam * np.diag([0] + [1] * n), X.T @ y)",
)
