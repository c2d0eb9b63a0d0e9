"""Word recognition in a region: resample it to a strip, run the splitter and the classifier, and decode."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import log_softmax, sigmoid
from mlgui.engine.ocr.architectures import ALPHABET, STRIP_CAP_HEIGHT, STRIP_CENTRE_Y, STRIP_HEIGHT, OcrModels
from mlgui.engine.ocr.boxes import Box, compute_containment, suppress_non_maxima
from mlgui.engine.ocr.gradient_features import CELL_SIZE, compute_gradient_features
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.sequence_decoder import Segmentation, decode_greedy, decode_viterbi, find_candidate_cuts
from mlgui.engine.ocr.text_detection import Region

STRIP_MARGIN = 1.6  # cap heights beyond each end of a region, which often misses the outer characters
MAX_OVERHANG = 0.4  # cap heights beyond the edge of the photo
MIN_COLUMN_COUNT = 4

# Noise often resembles one or two characters, so a short word needs a higher confidence.
MIN_CONFIDENCE_BY_LENGTH = {1: 0.93, 2: 0.85, 3: 0.8}
MIN_CONFIDENCE = 0.66
MAX_CONTAINMENT = 0.45  # of two words that overlap more, one is suppressed
MIN_CONTEXT_LETTERS = 3  # a word needs so many other letters for a 0 in it to become O

# The extent of a word's box from the line's centre, in cap heights.
DEFAULT_EXTENT = 0.6
X_HEIGHT_EXTENT = 0.36  # upwards, if no letter has an ascender
DESCENDER_EXTENT = 0.86  # downwards, if a letter has a descender
LETTERS_WITHOUT_ASCENDER = frozenset("acegmnopqrsuvwxyz")
LETTERS_WITH_DESCENDER = frozenset("gjpqy")

# Candidates for the cap height and the line's centre in a cropped word, as fractions of the crop's height.
CROP_GEOMETRIES = (
    (0.56, 0.5),
    (0.48, 0.5),
    (0.62, 0.56),
    (0.66, 0.43),
    (0.7, 0.5),
    (0.8, 0.5),
    (0.9, 0.5),
    (0.8, 0.4),
    (1, 0.38),
)


class Strip(NamedTuple):
    """A region resampled to be horizontal and of a standard height, with the networks' outputs along it."""

    region: Region
    left: float  # in the photo
    pixels: Array  # (STRIP_HEIGHT, width, 3)
    split_scores: Array  # (columns,) the probability that each column lies between two characters
    probabilities: Array  # (columns, classes)

    def convert_columns_to_x(self, columns: Array) -> Array:
        """Return the x in the photo of each column's centre."""
        return np.asarray(self.left + (columns + 0.5) * CELL_SIZE * self.region.cap_height / STRIP_CAP_HEIGHT)

    def convert_x_to_columns(self, x: Array) -> Array:
        """Return the index of the column nearest to each x in the photo."""
        columns = (x - self.left) / self.region.cap_height * STRIP_CAP_HEIGHT / CELL_SIZE
        return np.asarray(columns.astype(int).clip(0, len(self.split_scores) - 1))


class Word(NamedTuple):
    """A word in the photo."""

    text: str
    box: Box
    confidence: float  # the geometric mean of its characters' probabilities

    @property
    def priority(self) -> float:
        """Its rank among competing words, which rises with both length and confidence."""
        return len(self.text) * self.confidence**2

    @property
    def is_confident(self) -> bool:
        return self.confidence > MIN_CONFIDENCE_BY_LENGTH.get(len(self.text), MIN_CONFIDENCE)


class LineRecognition(NamedTuple):
    strip: Strip
    segmentation: Segmentation
    words: tuple[Word, ...]


def scan_strip(models: OcrModels, photo: Pyramid, region: Region, margin: float = STRIP_MARGIN) -> Strip:
    """Resample `region`, extended by `margin` cap heights at each end, and run both networks along it."""
    cap_height = region.cap_height
    zoom = cap_height / STRIP_CAP_HEIGHT
    left = max(region.left - margin * cap_height, -MAX_OVERHANG * cap_height)
    right = min(region.right + margin * cap_height, photo.width + MAX_OVERHANG * cap_height)
    top = region.get_centre_y(left) - STRIP_CENTRE_Y * zoom
    column_count = max(MIN_COLUMN_COUNT, round((right - left) / zoom / CELL_SIZE))
    pixels = photo.extract_patch(left, top, (column_count * CELL_SIZE, STRIP_HEIGHT), zoom, region.slope)
    features = compute_gradient_features(pixels)
    split_scores = sigmoid(models.splitter(features)[0, :, 0])
    probabilities = np.exp(log_softmax(models.classifier(features)[0]))
    return Strip(region, left, pixels, split_scores, probabilities)


def decode_strip(models: OcrModels, strip: Strip, use_viterbi: bool) -> LineRecognition:
    """Recognise the words in `strip`, with the Viterbi decoder or the lecture's greedy one."""
    if use_viterbi:
        cuts = find_candidate_cuts(strip.split_scores, strip.probabilities)
        segmentation = decode_viterbi(cuts, strip.split_scores[cuts], strip.probabilities, models.bigrams)
    else:
        segmentation = decode_greedy(strip.split_scores, strip.probabilities)
    return assemble_words(strip, segmentation)


def assemble_words(strip: Strip, segmentation: Segmentation) -> LineRecognition:
    """Group the characters of `segmentation` into words, at its spaces."""
    cut_x = strip.convert_columns_to_x(segmentation.cuts)
    text = "".join(ALPHABET[label] for label in segmentation.labels)
    words = []
    for match in re.finditer(r"\S+", text):
        start, end = match.span()
        box = _compute_word_box(strip.region, match[0], cut_x[start], cut_x[end])
        confidence = float(np.exp(np.log(segmentation.confidences[start:end]).mean()))
        words.append(Word(_disambiguate_zeros(match[0]), box, confidence))
    return LineRecognition(strip, segmentation, tuple(words))


def _disambiguate_zeros(text: str) -> str:
    """Choose between the letter O and the digit 0 by the other characters of the word."""
    context = re.sub("[Oo0]", "", text)
    if context.isdigit():
        return re.sub("[Oo]", "0", text)
    if context.isalpha() and len(context) >= MIN_CONTEXT_LETTERS:
        return text.replace("0", "O" if context.isupper() or text[0] == "0" else "o")
    return text


def make_ground_truth_words(region: Region, text: str, cut_x: Array) -> list[Word]:
    """Return the words of a line whose `text` is known, as is the x of each character boundary."""
    return [
        Word(match[0], _compute_word_box(region, match[0], cut_x[match.start()], cut_x[match.end()]), 1.0)
        for match in re.finditer(r"[0-9A-Za-z]+", text)
    ]


def _compute_word_box(region: Region, text: str, left: float, right: float) -> Box:
    """Return the box between `left` and `right`, with a height that fits the letters of `text`."""
    min_y, max_y = sorted(map(region.get_centre_y, (left, right)))
    ascent = X_HEIGHT_EXTENT if set(text) <= LETTERS_WITHOUT_ASCENDER else DEFAULT_EXTENT
    descent = DESCENDER_EXTENT if set(text) & LETTERS_WITH_DESCENDER else DEFAULT_EXTENT
    top = min_y - ascent * region.cap_height
    bottom = max_y + descent * region.cap_height
    return float(left), float(top), float(right), float(bottom)


def select_words(lines: Sequence[LineRecognition]) -> list[Word]:
    """Return the confident words in reading order. Of those that overlap, the highest priority is kept."""
    words = [word for line in lines for word in line.words if word.is_confident]
    boxes = np.array([word.box for word in words])
    priorities = np.array([word.priority for word in words])
    selected = suppress_non_maxima(priorities, compute_containment(boxes, boxes) > MAX_CONTAINMENT)
    return _sort_in_reading_order([words[index] for index in selected])


def _sort_in_reading_order(words: Sequence[Word]) -> list[Word]:
    """Sort by row, then by x. A word starts a row if its centre is below a word of the previous row."""

    def get_centre_y(word: Word) -> float:
        return (word.box[1] + word.box[3]) / 2

    rows: list[list[Word]] = []
    for word in sorted(words, key=get_centre_y):
        if not rows or get_centre_y(word) > min(other.box[3] for other in rows[-1]):
            rows.append([])
        rows[-1].append(word)
    return [word for row in rows for word in sorted(row, key=lambda word: word.box[0])]


def propose_crop_regions(photo: Pyramid) -> list[Region]:
    """Return candidate regions for a crop of one word, which may have ascenders, descenders or neither."""
    return [
        Region(0, photo.width, y * photo.height, slope=0, cap_height=cap_height * photo.height)
        for cap_height, y in CROP_GEOMETRIES
    ]


def join_words(line: LineRecognition, photo: Pyramid) -> Word:
    """Concatenate the words of `line` into one word whose box is the whole photo."""
    text = "".join(word.text for word in line.words)
    log_probability = sum(len(word.text) * np.log(word.confidence) for word in line.words)
    confidence = float(np.exp(log_probability / len(text))) if text else 0.0
    return Word(text, (0, 0, photo.width, photo.height), confidence)
