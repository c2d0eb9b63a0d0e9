"""The help text, search terms and code listings of the k-means topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The large markers are centroids. Two steps take turns: each point joins its nearest centroid, "
            "then each centroid moves to the mean of its points. Neither step can raise the distortion J."
        ),
        "restarts": msg(
            "Each thumbnail is where k-means ended from a different random start, sorted by J. The red ones"
            " got stuck in a local optimum. Running many starts and keeping the lowest J guards against "
            "that."
        ),
        "elbow": msg(
            "The curve is the lowest J found for each number of clusters K. More clusters lower J, so look "
            "for the bend after which they gain little. Many data sets have no such elbow."
        ),
        "tshirts": msg(
            "Each point is a person, and each centroid is the body that one size is cut for. People form no"
            " separate clusters, so K is your choice. More sizes fit better, and cost more to make."
        ),
        "photo": msg(
            "Each pixel is a point with three features: red, green and blue. k-means finds K colours, and "
            "every pixel is repainted in the nearest one. A pixel then needs only its number in the "
            "palette."
        ),
    },
    search_terms={
        "fit": (msg("clustering"), msg("centroid"), msg("distortion")),
        "restarts": (msg("random initialisation"), msg("local optimum")),
        "elbow": (msg("elbow method"),),
        "tshirts": (msg("market segmentation"),),
        "photo": (msg("image compression"), msg("palette")),
    },
    code_listings=(
        "kmeans:assign_clusters",
        "kmeans:move_centroids",
        "kmeans:compute_distortion",
        "kmeans:iterate_half_steps",
        "kmeans:initialise_kmeans_plus_plus",
    ),
    octave_line="mu(k, :) = mean(X(c == k, :), 1);",
    numpy_line="mu[k] = X[c == k].mean(axis=0)",
)
