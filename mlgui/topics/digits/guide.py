"""The help text, search terms and code listings of the digits topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "The network gets an image's pixels and has one output for each digit. Each hidden unit is drawn "
            "as the pattern of pixels that it responds to. The confusion matrix counts which digits are "
            "read as which: everything off its diagonal is a mistake."
        ),
        "draw": msg(
            "Your drawing is scaled and centred like the training images, and then given to the network. The "
            "bars are its outputs, one for each digit, and the largest is its answer. It answers even if "
            "you draw something that is no digit."
        ),
    },
    search_terms={
        "fit": (
            msg("handwritten digits"),
            msg("MNIST"),
            msg("confusion matrix"),
            msg("multi-class classification"),
        ),
        "draw": (msg("handwriting"), msg("data augmentation")),
    },
    code_listings=(
        "neural_network:Network.propagate_forward",
        "neural_network:compute_weighted_sums",
        "neural_network:Network.propagate_backward",
        "neural_network:Network.accumulate_gradients",
        "features.digit_preprocessing:rasterise_strokes",
        "features.digit_preprocessing:distort_images",
    ),
    octave_line="h = sigmoid(Theta2 * [1; sigmoid(Theta1 * [1; x])]);",
    numpy_line="h = sigmoid(Theta2 @ np.r_[1, sigmoid(Theta1 @ np.r_[1, x])])",
)
