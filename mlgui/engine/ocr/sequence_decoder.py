"""Character segmentation and classification along a strip, from the outputs of two networks.

`split_scores` (columns,) is the splitter's probability that each column lies between two characters.
`probabilities` (columns, classes) is the classifier's output for the window at each column.
A cut is a column index, and a segment lies between two cuts.
"""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.ocr.architectures import ALPHABET, OFF_CENTRE, SPACE

SPLIT_THRESHOLD = 0.5  # the greedy decoder cuts at every peak of the split score above this

# The Viterbi decoder's candidate cuts.
CANDIDATE_SPLIT_THRESHOLD = 0.02
CANDIDATE_SPACE_THRESHOLD = 0.3
CANDIDATE_OFF_CENTRE_THRESHOLD = 0.1
MAX_SKIPPED_CUTS = 7  # within one character

# The terms of its score.
BIGRAM_WEIGHT = 0.5
SPLIT_WEIGHT = 0.4
CHARACTER_BONUS = 2.0  # offsets the bias towards short texts, which sum fewer log probabilities

# Each is added to a probability, which bounds the penalty for one wrong output.
CENTRE_SMOOTHING = 1e-5
COLUMN_SMOOTHING = 1e-4
SPLIT_SMOOTHING = 0.01
BOUNDARY_SMOOTHING = 0.03
CONFIDENCE_SMOOTHING = 1e-9

_SWAPPED_CASE_LABELS = np.array([ALPHABET.index(character.swapcase()) for character in ALPHABET])


class Segmentation(NamedTuple):
    cuts: Array  # (k + 1,)
    labels: Array  # (k,) indices into ALPHABET
    probabilities: Array  # (k, len(ALPHABET)) the classifier's distribution for each segment
    confidences: Array  # (k,) the probability that the segment is its character, in either case


def find_peaks(scores: Array, threshold: float) -> Array:
    """Return the indices of the local maxima of `scores` above `threshold`, and the first and last index."""
    inner = scores[1:-1]
    peaks = np.flatnonzero((inner > threshold) & (inner > scores[:-2]) & (inner >= scores[2:])) + 1
    return np.array([0, *peaks, len(scores) - 1])


def find_candidate_cuts(split_scores: Array, probabilities: Array) -> Array:
    """Return the sorted cuts that the splitter or the classifier suggests.

    The classifier is needed because the splitter's two peaks can merge around a narrow character or space.
    """
    is_space = probabilities[:, SPACE] > CANDIDATE_SPACE_THRESHOLD
    space_edges = np.flatnonzero(~is_space[1:-1] & (is_space[:-2] | is_space[2:])) + 1
    split_peaks = find_peaks(split_scores, CANDIDATE_SPLIT_THRESHOLD)
    off_centre_peaks = find_peaks(probabilities[:, OFF_CENTRE], CANDIDATE_OFF_CENTRE_THRESHOLD)
    # np.union1d would import numpy.ma, which takes longer than decoding.
    return np.array(sorted({*split_peaks, *space_edges, *off_centre_peaks}))


def _get_centre_probabilities(probabilities: Array, left: Array, right: Array) -> Array:
    """Return the probabilities over ALPHABET midway between the cuts `left` and `right`."""
    total = probabilities[(left + right) // 2] + probabilities[(left + right + 1) // 2]
    return np.asarray(total[..., :OFF_CENTRE] / 2)


def _make_segmentation(cuts: Array, probabilities: Array, labels: Array) -> Segmentation:
    centres = _get_centre_probabilities(probabilities, cuts[:-1], cuts[1:]) + CONFIDENCE_SMOOTHING
    segments = np.arange(len(labels))
    swapped_labels = _SWAPPED_CASE_LABELS[labels]  # confusing c with C does not change the word
    swapped_probabilities = np.where(swapped_labels != labels, centres[segments, swapped_labels], 0)
    confidences = centres[segments, labels] + swapped_probabilities
    return Segmentation(cuts, labels, centres / centres.sum(axis=1, keepdims=True), confidences)


def classify_segments(cuts: Array, probabilities: Array) -> Segmentation:
    """Label each segment independently, with its most probable character."""
    labels = _get_centre_probabilities(probabilities, cuts[:-1], cuts[1:]).argmax(axis=1)
    return _make_segmentation(cuts, probabilities, labels)


def decode_greedy(split_scores: Array, probabilities: Array) -> Segmentation:
    """The lecture's method: segment first, then classify. A wrong cut cannot be corrected."""
    cuts = find_peaks(split_scores, SPLIT_THRESHOLD)
    return classify_segments(cuts, probabilities)


def _get_start_indices(cut_count: int, max_skipped: int) -> Array:
    """Return j − 1 − s at [j, s]: the first cut of the segment that ends at cut j and skips s cuts."""
    return np.arange(cut_count)[:, None] - 1 - np.arange(max_skipped + 1)


def score_segments(cuts: Array, cut_scores: Array, probabilities: Array, max_skipped: int) -> Array:
    """Return at [j, s, c] the log score of character c for the segment from cut j − 1 − s to cut j.

    It is high if the segment's centre shows c, none of its columns shows another character, and both
    networks put cut j between characters. It is −∞ where j − 1 − s < 0.
    """
    starts = _get_start_indices(len(cuts), max_skipped)
    left = cuts[starts.clip(0)]
    right = cuts[:, None]
    centre_scores = np.log(_get_centre_probabilities(probabilities, left, right) + CENTRE_SMOOTHING)
    compatibilities = probabilities[:, :OFF_CENTRE] + probabilities[:, OFF_CENTRE:]
    cumulative_scores = np.log(compatibilities + COLUMN_SMOOTHING).cumsum(axis=0)
    split_log_odds = np.log((cut_scores + SPLIT_SMOOTHING) / (1 + SPLIT_SMOOTHING - cut_scores))
    boundary_scores = np.log(probabilities[cuts, SPACE:].sum(axis=1) + BOUNDARY_SMOOTHING)

    scores = centre_scores + cumulative_scores[right] - cumulative_scores[left]
    scores += SPLIT_WEIGHT * split_log_odds[:, None, None]
    scores += boundary_scores[:, None, None]
    scores[..., :SPACE] += CHARACTER_BONUS
    scores[starts < 0] = -np.inf
    return np.asarray(scores)


def decode_viterbi(
    cuts: Array, cut_scores: Array, probabilities: Array, bigrams: Array, max_skipped: int = MAX_SKIPPED_CUTS
) -> Segmentation:
    """Return the subset of `cuts` and the characters that are jointly most probable under a bigram model.

    `cut_scores` is the split score at each cut. The text is taken to begin and end with a space.
    """
    starts = _get_start_indices(len(cuts), max_skipped).clip(0)
    segment_scores = score_segments(cuts, cut_scores, probabilities, max_skipped)
    transitions = BIGRAM_WEIGHT * bigrams
    transitions[SPACE, SPACE] = 0

    # At [j, c], the best score of the text up to cut j if c is its last character, or if c comes next.
    best_ending = np.full((len(cuts), len(ALPHABET)), -np.inf)
    best_ending[0, SPACE] = 0
    best_continuing = np.zeros_like(best_ending)
    for j in range(1, len(cuts)):
        best_continuing[j - 1] = (best_ending[j - 1, :, None] + transitions).max(axis=0)
        best_ending[j] = (best_continuing[starts[j]] + segment_scores[j]).max(axis=0)

    # Backtrack from the last cut.
    j = len(cuts) - 1
    label = SPACE
    cut_indices = [j]
    labels = []
    while j > 0:
        label = int((best_ending[j] + transitions[:, label]).argmax())
        j = starts[j, (best_continuing[starts[j], label] + segment_scores[j, :, label]).argmax()]
        labels.append(label)
        cut_indices.append(j)
    return _make_segmentation(cuts[cut_indices[::-1]], probabilities, np.array(labels[::-1]))
