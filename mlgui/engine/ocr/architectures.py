"""The architectures of the three photo OCR networks. Each takes gradient features as input."""

from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from mlgui.base.arrays import Array
from mlgui.engine.ocr.convnet import ConvNet, Layer

ALPHABET = digits + ascii_uppercase + ascii_lowercase + " "
SPACE = len(ALPHABET) - 1  # the class of spaces, punctuation and anything that is not text
OFF_CENTRE = len(ALPHABET)  # the class of a window that is not centred on one character

# The text detector scores a window every 4 pixels. Its outputs are the logit that a line of text is centred
# in the window, the line's offset below the centre, and the logarithm of its relative height.
DETECTOR_LAYERS = (
    Layer(24, (4, 4), stride=(2, 2), padding=(1, 1)),
    Layer(32, (3, 3), padding=(1, 1)),
    Layer(40, (3, 3), padding=(1, 1)),
    Layer(48, (3, 3), dilation=(1, 3), padding=(1, 3)),
    Layer(3),
)
DETECTOR_WINDOW = (32, 48)  # height and width, in pixels
DETECTOR_CAP_HEIGHT = 10.0  # the height of the capital letters that it detects, in pixels
DETECTOR_OFFSET_UNIT = 2  # pixels per unit of the offset output
DETECTOR_LOG_HEIGHT_SCALE = 4  # the height output is this times log(cap height / DETECTOR_CAP_HEIGHT)

# The splitter and the classifier score a window every 2 pixels along a strip that holds one line of text.
STRIP_HEIGHT = 32  # pixels
STRIP_CAP_HEIGHT = 20.0  # the height of a capital letter in the strip
STRIP_CENTRE_Y = 15.0  # the y of a capital's centre; above the strip's centre, to leave room for descenders
SPLITTER_LAYERS = (
    Layer(24, (4, 3), stride=(2, 1), padding=(0, 1)),
    Layer(32, (3, 3), stride=(2, 1), padding=(0, 1)),
    Layer(64, (3, 3), dilation=(1, 2), padding=(0, 2)),
    Layer(48, (1, 3), dilation=(1, 4), padding=(0, 4)),
    Layer(1),
)
SPLITTER_WIDTH = 34  # of its window, in pixels
CLASSIFIER_LAYERS = (
    Layer(32, (3, 3), padding=(0, 1)),
    Layer(64, (4, 3), stride=(2, 1), padding=(0, 1)),
    Layer(96, (4, 3), stride=(2, 1), padding=(0, 1)),
    Layer(192, (2, 3), dilation=(1, 2), padding=(0, 2)),
    Layer(192, (1, 3), dilation=(1, 4), padding=(0, 4)),
    Layer(160, (1, 3), dilation=(1, 9), padding=(0, 9)),
    Layer(OFF_CENTRE + 1),
)
# The keys are the prefixes of the array names in weights.npz.
LAYERS_BY_NETWORK = {
    "detector": DETECTOR_LAYERS,
    "splitter": SPLITTER_LAYERS,
    "classifier": CLASSIFIER_LAYERS,
}


class OcrModels(NamedTuple):
    detector: ConvNet
    splitter: ConvNet
    classifier: ConvNet
    bigrams: Array  # [i, j] is log P(ALPHABET[j] follows | ALPHABET[i])
