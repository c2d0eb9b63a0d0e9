"""The findings on a classifier's decision threshold, by its F₁ score."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.engine.classification_metrics import compute_confusion_counts, find_classifier_threshold

RARE_FRACTION = 0.1  # of positives, below which the classes are skewed
MIN_USEFUL_F1 = 0.15
MIN_F1_RATIO = 0.75  # to the best F₁, if the classes are not skewed


def diagnose_threshold(
    scores: Array, is_positive: Array, threshold: float, rows: Message, min_f1_gain: float
) -> list[Finding]:
    """Compare F₁ at `threshold` with F₁ at the best threshold for `scores` (m,) and `is_positive` (m,).

    With skewed classes, a gain of `min_f1_gain` is reported. `rows` names the rows in the message.
    """
    best_threshold = find_classifier_threshold(scores, is_positive)
    positive_fraction = float(is_positive.mean())
    f1, best_f1 = (
        float(np.nan_to_num(compute_confusion_counts(scores, is_positive, value).f1))
        for value in (threshold, best_threshold)
    )
    facts = {
        "share": positive_fraction,
        "rest": 1 - positive_fraction,
        "now": f1,
        "best": best_f1,
        "rows": rows,
    }
    fix = {"threshold": best_threshold}
    action = msg("Use threshold {threshold}", threshold=best_threshold)
    is_skewed = positive_fraction < RARE_FRACTION
    skewed_title = msg("the classes are skewed")
    if is_skewed and best_f1 <= MIN_USEFUL_F1:
        message = msg(
            "With {share:.1%} positives, “always 0” is {rest:.1%} accurate. "
            "No threshold gets F₁ above {best:.2f}: the scores need to be better.",
            **facts,
        )
        return [Finding(FindingCode.SKEWED_CLASSES, skewed_title, message)]
    if is_skewed and best_f1 - f1 >= min_f1_gain:
        message = msg(
            "With {share:.1%} positives, “always 0” is {rest:.1%} accurate. Judge by F₁: "
            "on {rows} it is {now:.2f}, and could be {best:.2f}.",
            **facts,
        )
        return [Finding(FindingCode.SKEWED_CLASSES, skewed_title, message, fix, action)]
    if not is_skewed and f1 < MIN_F1_RATIO * best_f1:
        is_too_high = threshold > best_threshold
        title = msg("the threshold is too high") if is_too_high else msg("the threshold is too low")
        message = msg(
            "It says yes to {said:.0%} of the rows, and {share:.0%} are positive. "
            "On {rows} F₁ is {now:.2f}, and could be {best:.2f}.",
            said=float(np.mean(scores >= threshold)),
            **facts,
        )
        return [Finding(FindingCode.POOR_THRESHOLD, title, message, fix, action)]
    return []
