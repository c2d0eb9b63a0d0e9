"""Word-level accuracy of photo OCR against ground truth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlgui.engine.ocr.boxes import compute_iou
from mlgui.engine.ocr.word_recognition import Word

MIN_MATCH_IOU = 0.5
MIN_WORD_LENGTH = 3


class WordCounts(NamedTuple):
    correct: int
    predicted: int
    actual: int

    @property
    def f_score(self) -> float:
        """The harmonic mean of precision and recall; 0 if there are no words."""
        return 2 * self.correct / max(1, self.predicted + self.actual)


def match_words(predicted: Sequence[Word], actual: Sequence[Word]) -> list[bool]:
    """Return whether each predicted word matches an actual word that no earlier one has matched.

    A match has the same text, ignoring case, and an IoU above `MIN_MATCH_IOU`.
    """
    iou = compute_iou(np.array([word.box for word in predicted]), np.array([word.box for word in actual]))
    unmatched = list(range(len(actual)))
    is_matched = []
    for word, word_iou in zip(predicted, iou, strict=True):
        text = word.text.lower()
        matches = [i for i in unmatched if word_iou[i] > MIN_MATCH_IOU and actual[i].text.lower() == text]
        if matches:
            unmatched.remove(matches[0])
        is_matched.append(bool(matches))
    return is_matched


def count_words(predicted: Sequence[Word], actual: Sequence[Word]) -> WordCounts:
    """Count as the ICDAR competitions do: only alphanumeric words of `MIN_WORD_LENGTH` or more characters."""
    predicted, actual = (
        [word for word in words if len(word.text) >= MIN_WORD_LENGTH and word.text.isalnum()]
        for words in (predicted, actual)
    )
    return WordCounts(sum(match_words(predicted, actual)), len(predicted), len(actual))
