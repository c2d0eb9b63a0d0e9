"""Building a spam classifier, and analysing its errors."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="spam",
    package=__name__,
    title=msg("Spam"),
    group=msg("Advice"),
    scene_classes={
        "fit": "prediction:SpamPredictionScene",
        "switches": "ablation:AblationScene",
        "errors": "error_analysis:ErrorAnalysisScene",
    },
)
