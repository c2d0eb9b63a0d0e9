"""The descriptions, search terms and code listings of the MapReduce topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The gradient is a sum over the examples, so it can be shared out. Each worker sums its own "
            "shard, and the master adds those sums and updates θ. The step is the same as one machine would "
            "take."
        ),
        "speedup": msg(
            "One gradient step is timed on this computer, with more and more workers. Handing out the work "
            "takes time too, so small data gains little or even loses. Amdahl's curve is the limit set by "
            "the part that cannot be shared."
        ),
    },
    search_terms={
        "fit": (msg("MapReduce"), msg("data parallelism")),
        "speedup": (msg("speed-up"), msg("Amdahl's law")),
    },
    code_listings=(
        "optimisation.gradient_sum:sum_gradients",
        "optimisation.partial_gradients:sum_shard",
    ),
    octave_line="theta = theta - alpha / m * (sum1 + sum2 + sum3 + sum4);",
    numpy_line="theta = theta - alpha / m * sum(Xk.T @ (Xk @ theta - yk) for Xk, yk in shards)",
)
