"""Principal component analysis."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="pca",
    package=__name__,
    title=msg("PCA"),
    group=msg("Unsupervised"),
    scene_classes={
        "fit": "line:PCALineScene",
        "plane": "plane:PCAPlaneScene",
        "countries": "map:PCAMapScene",
        "images": "images:PCAImagesScene",
        "advice": "classifier_comparison:ClassifierComparisonScene",
    },
)
