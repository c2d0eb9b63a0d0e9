"""The help of the recommender topic: descriptions, search terms and code listings."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "Each row of the table is a film and each column a viewer. From the known ratings alone, the "
            "model learns features x for each film and a taste θ for each viewer, and fills in the blanks "
            "with them. Films that lie close on the map have similar features."
        ),
        "content": msg(
            "Here each film's features are given: how much romance it has, and how much action. Each user "
            "gets a linear regression on the films that they rated. Its θ is their taste, and predicts the "
            "ratings that they left blank."
        ),
    },
    search_terms={
        "fit": (msg("collaborative filtering"), msg("matrix factorisation"), msg("mean normalisation")),
        "content": (msg("content-based recommendation"),),
    },
    code_listings=(
        "collaborative_filtering:compute_cost_and_gradients",
        "collaborative_filtering:fit_user_parameters",
        "collaborative_filtering:compute_film_means",
    ),
    octave_line="X_grad = ((X * Theta' - Y) .* R) * Theta + lambda * X;",
    numpy_line="X_grad = ((X @ Theta.T - Y) * R) @ Theta + lam * X",
)
