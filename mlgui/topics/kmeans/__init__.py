"""k-means clustering."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="kmeans",
    package=__name__,
    title=msg("k-means"),
    group=msg("Unsupervised"),
    scene_classes={
        "fit": "fit:KMeansScene",
        "restarts": "restarts:KMeansRestartsScene",
        "elbow": "elbow:ElbowScene",
        "tshirts": "tshirts:TShirtScene",
        "photo": "colour_quantisation:ColourQuantisationScene",
    },
)
