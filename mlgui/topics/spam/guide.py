"""The help text, search terms and code listings of the spam topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "Your message is cut into words, and each word in the vocabulary sets one place of the vector x"
            " to 1. Every such word has a learnt weight that pulls for or against spam. The pulls and θ₀ "
            "add up to the verdict."
        ),
        "switches": msg(
            "Each bar is the validation error after one change to the classifier. Grey bars differ from the"
            " present error by no more than luck could explain. The curve shows what a larger vocabulary "
            "buys."
        ),
        "errors": msg(
            "These are the validation messages that the classifier gets wrong, the surest first. Read them "
            "and tick what kind each one is. The largest count tells you what to work on next."
        ),
    },
    search_terms={
        "fit": (msg("spam classifier"), msg("bag of words"), msg("vocabulary")),
        "switches": (msg("stemming"), msg("numerical evaluation")),
        "errors": (msg("error analysis"),),
    },
    code_listings=(
        "features.bag_of_words:normalise_token",
        "features.bag_of_words:stem_words",
        "features.bag_of_words:BagOfWords",
        "accelerated.sparse_losses:compute_scores",
    ),
    octave_line="x = ismember(vocab(:), words); spam = [1; x]' * theta >= 0;",
    numpy_line="x = np.isin(vocab, words); spam = theta[0] + x @ theta[1:] >= 0",
)
