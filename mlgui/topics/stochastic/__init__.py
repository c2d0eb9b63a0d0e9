"""Large-scale learning: stochastic and mini-batch gradient descent, subsampling and online learning."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="stochastic",
    package=__name__,
    title=msg("Stochastic descent"),
    group=msg("At scale"),
    scene_classes={
        "race": "batch_size_comparison:BatchSizeComparisonScene",
        "sample": "subsample:SubsampleScene",
        "online": "shipping:ShippingPriceScene",
        "clicks": "clicks:ClickThroughScene",
    },
)
