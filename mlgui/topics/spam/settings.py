"""The settings of the spam classifier, which all three scenes have."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, NumberSetting, ToggleSetting
from mlgui.models.positive_class import POSITIVE_CLASS


def is_logistic(settings: SpamSettings) -> bool:
    return settings.model == "logistic"


def is_svm(settings: SpamSettings) -> bool:
    return settings.model == "svm"


class SpamSettings(SceneSettings):
    model = ChoiceSetting(
        key="model",
        label=msg("Classifier"),
        help=msg("Both give each word a weight, and add up the weights of the words that a message has."),
        default="logistic",
        options={"logistic": msg("Logistic regression"), "svm": msg("Linear SVM")},
    )
    vocabulary_size = NumberSetting(
        key="vocabulary",
        symbol="n",
        label=msg("Vocabulary n"),
        help=msg("The most words to use. They are the commonest in the training messages."),
        default=3000,
        slider_range=(10, 50_000),
        limits=(1, 50_000),
        is_logarithmic=True,
        is_integer=True,
    )
    uses_stemming = ToggleSetting(
        key="stemming",
        label=msg("Stemming"),
        help=msg("Porter's stemmer makes one word of discount, discounts and discounted."),
        default=True,
    )
    keeps_case = ToggleSetting(
        key="case",
        label=msg("Keep upper case"),
        help=msg("FREE and free become different words."),
        default=False,
    )
    keeps_punctuation = ToggleSetting(
        key="punctuation",
        label=msg("Punctuation"),
        help=msg("Each mark, such as !, becomes a word."),
        default=False,
    )
    deobfuscates = ToggleSetting(
        key="undisguise",
        label=msg("Undo disguises"),
        help=msg("Reads w4tches as watches, and m0rtgage as mortgage."),
        default=False,
    )
    uses_other_columns = ToggleSetting(
        key="other_columns",
        label=msg("Other columns"),
        help=msg("The table's other columns, such as the sender, become words too."),
        default=True,
        location=ControlLocation.MORE,
    )
    uses_bigrams = ToggleSetting(
        key="ngrams",
        label=msg("Character pairs"),
        help=msg("Japanese and Chinese text has no spaces, so each pair of adjacent characters is a word."),
        default=True,
        location=ControlLocation.MORE,
    )
    lam = replace(shared_settings.LAMBDA, default=0.1, location=ControlLocation.MORE, visible_if=is_logistic)
    C = NumberSetting(
        key="C",
        symbol="C",
        label=msg("Cost of errors C"),
        help=msg("It plays the part of 1/λ."),
        default=0.1,
        slider_range=(0.001, 100),
        limits=(1e-9, 1e9),
        is_logarithmic=True,
        location=ControlLocation.MORE,
        visible_if=is_svm,
    )
    positive_class = POSITIVE_CLASS
    holdout = replace(
        shared_settings.HOLDOUT,
        default=0.4,
        help=msg("The share kept from training: half for validation, half for the test."),
    )


NORMALISATION_TOGGLES = (
    SpamSettings.uses_stemming,
    SpamSettings.keeps_case,
    SpamSettings.keeps_punctuation,
    SpamSettings.deobfuscates,
)
