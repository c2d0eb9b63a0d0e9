"""The help text, search terms and code listings of the PCA topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "Each point is projected onto a line, and the thin segments show what that loses. The line that"
            " loses the least also keeps the most variance: it is the first principal component. Regression"
            " measures its errors vertically, so it finds another line."
        ),
        "plane": msg(
            "The first two principal components span the plane that lies closest to the cloud. Projected "
            "onto it, each example needs two numbers instead of three. What is lost is its distance from "
            "the plane."
        ),
        "countries": msg(
            "The map places each row by its first two principal components, so similar rows lie close "
            "together. The arrows show how much each original feature contributes to the two axes. Use them"
            " to give each axis a meaning."
        ),
        "images": msg(
            "Each image is squeezed into k numbers and rebuilt from them. The rebuilt image is the mean "
            "image plus a weighted sum of k components. The curve shows how much of the variance they keep."
        ),
        "advice": msg(
            "One classifier is trained three ways: on all the features, on k principal components, and with"
            " regularisation. PCA can save time, but it discards information without looking at y. Against "
            "overfitting, try λ first."
        ),
    },
    search_terms={
        "fit": (msg("principal component analysis"), msg("projection error"), msg("mean normalisation")),
        "plane": (msg("dimensionality reduction"),),
        "countries": (msg("visualisation"), msg("loadings")),
        "images": (msg("reconstruction"), msg("variance retained"), msg("eigenfaces")),
        "advice": (msg("speeding up learning"),),
    },
    code_listings=("pca:compute_components", "pca:compute_eigenvectors", "pca:PrincipalComponents"),
    octave_line="[U, S] = svd(X' * X / m); Z = X * U(:, 1:k);",
    numpy_line="U, S, _ = np.linalg.svd(X.T @ X / m); Z = X @ U[:, :k]",
)
