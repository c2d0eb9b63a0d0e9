"""The help text, search terms and code listings of the neural network topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "Each small picture is one unit, and shows how it responds across the input plane. The edges are "
            "weights: the thicker, the stronger. Each layer combines the shapes of the one before, until "
            "the output fits the data."
        ),
        "gates": msg(
            "With the right weights, one sigmoid unit acts as AND, OR or NOT. No single unit can compute "
            "XNOR, but two layers can. Drag the weights and check the truth table."
        ),
        "backprop": msg(
            "One example goes forwards through the network, layer by layer, to give a prediction. Its error "
            "δ then goes backwards along the same weights. Each weight's gradient is the activation at its "
            "start times the δ at its end."
        ),
        "gradcheck": msg(
            "Each weight's gradient is found twice: by back-propagation, and by nudging the weight by ±ε and "
            "measuring J. If the code is right, the two agree to many digits. Plant a bug, and see which "
            "weights give it away."
        ),
        "starts": msg(
            "The same network is trained on the same data from several random starting weights. Its cost is "
            "not convex, so some starts end with a worse boundary than others."
        ),
        "steering": msg(
            "The network first learns from camera images of a generated road, each paired with a driver's "
            "steering. Then it takes the wheel, and sees only the camera. Each output unit votes for one "
            "direction."
        ),
    },
    search_terms={
        "fit": (
            msg("neural network"),
            msg("hidden layer"),
            msg("activation function"),
            msg("symmetry breaking"),
        ),
        "gates": (msg("logic gates"), msg("XNOR")),
        "backprop": (msg("back-propagation"), msg("forward propagation")),
        "gradcheck": (msg("gradient checking"),),
        "starts": (msg("local optimum"), msg("random initialisation")),
        "steering": (msg("autonomous driving"),),
    },
    code_listings=(
        "neural_network:Network.propagate_forward",
        "neural_network:compute_weighted_sums",
        "neural_network:Network.propagate_backward",
        "neural_network:Network.accumulate_gradients",
        "neural_network:NetworkCost",
        "optimisation.gradient_check:compute_numerical_gradient",
    ),
    octave_line="delta2 = (Theta2(:, 2:end)' * delta3) .* a2 .* (1 - a2);",
    numpy_line="delta2 = (Theta2[:, 1:].T @ delta3) * a2 * (1 - a2)",
)
