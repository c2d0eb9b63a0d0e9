"""Polynomial features, overfitting and regularisation."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="polynomial",
    package=__name__,
    title=msg("Overfitting"),
    group=msg("Regression"),
    scene_classes={
        "fit": "fit:PolynomialScene",
        "features": "features:FeatureChoiceScene",
        "samples": "bias_variance:BiasVarianceScene",
    },
)
