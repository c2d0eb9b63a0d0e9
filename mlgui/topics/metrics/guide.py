"""The help text, search terms and code listings of the precision and recall topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "threshold": msg(
            "The histograms show the scores of the two classes, and everything from the threshold up is "
            "called positive. Precision is the share of those calls that are right; recall is the share of "
            "real positives that are found. F₁ is high only when both are."
        ),
    },
    search_terms={
        "threshold": (
            msg("precision"),
            msg("recall"),
            msg("F₁ score"),
            msg("confusion matrix"),
            msg("skewed classes"),
            msg("ROC curve"),
        ),
    },
    code_listings=(
        "classification_metrics:ConfusionCounts",
        "classification_metrics:compute_confusion_counts",
        "classification_metrics:select_best_threshold",
        "classification_metrics:find_classifier_threshold",
    ),
    octave_line="P = tp / (tp + fp); R = tp / (tp + fn); F1 = 2 * P * R / (P + R);",
    numpy_line="P = tp / (tp + fp); R = tp / (tp + fn); F1 = 2 * P * R / (P + R)",
)
