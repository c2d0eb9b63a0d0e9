"""Anomaly detection with Gaussian densities."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="anomaly",
    package=__name__,
    title=msg("Anomalies"),
    group=msg("Unsupervised"),
    scene_classes={
        "fit": "fit:AnomalyDetectionScene",
        "gaussian": "gaussian:GaussianScene",
        "features": "features:AnomalyFeaturesScene",
        "supervised": "supervised:DetectorComparisonScene",
    },
)
