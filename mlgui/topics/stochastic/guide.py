"""The help text, search terms and code listings of the stochastic gradient descent topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "race": msg(
            "Three kinds of gradient descent look at the same number of examples. Batch descent reads them "
            "all for one step, mini-batch a few, and stochastic just one. Small steps get near the minimum "
            "much sooner, and then wander around it."
        ),
        "sample": msg(
            "This is a learning curve on a small sample of a large data set. A gap between the training and "
            "validation errors means that more rows should help. The last point checks that by really "
            "training on many more."
        ),
        "online": msg(
            "Customers arrive one by one, and accept or refuse a shipping price. The model learns from each "
            "answer once, and then drops it. A frozen copy shows what happens to a model that stops "
            "learning when customers change."
        ),
        "clicks": msg(
            "For each search, the model shows the ten phones that it thinks most likely to be clicked. Each "
            "click, or lack of one, is a new training example. So the ranking follows the shoppers' taste "
            "as it changes."
        ),
    },
    search_terms={
        "race": (
            msg("stochastic gradient descent"),
            msg("mini-batch"),
            msg("learning rate decay"),
            msg("shuffling"),
        ),
        "sample": (msg("large data sets"),),
        "online": (msg("online learning"),),
        "clicks": (msg("click-through rate"),),
    },
    code_listings=(
        "optimisation.gradient_sum:sum_gradients",
        "optimisation.update_rules:iterate_minibatch_updates",
        "optimisation.update_rules:OptimiserState.apply_gradient_descent",
        "optimisation.sgd:run_sgd",
    ),
    octave_line="theta = theta - alpha * (X(i, :) * theta - y(i)) * X(i, :)';",
    numpy_line="theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]",
)
