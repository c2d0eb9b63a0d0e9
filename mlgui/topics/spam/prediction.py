"""The classification of a typed message, with the result of each preprocessing stage."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mlgui.base.messages import msg
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, TextSetting
from mlgui.engine.features import bag_of_words
from mlgui.topics.spam.base_scene import SpamScene
from mlgui.topics.spam.corpus import Corpus, SpamClassifier
from mlgui.topics.spam.settings import SpamSettings


class SpamPredictionSettings(SpamSettings):
    message = TextSetting(
        key="message",
        label=msg("Your message"),
        help=msg("Type anything. Nothing is retrained."),
        default="You have won free w4tches! Claim £500 at www.example.com",
        is_user_content=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


class WordTrace(NamedTuple):
    """One word of a message, at each stage."""

    normalised: str
    stem: str
    feature_number: int | None  # the j of xⱼ, from 1; None if the stem is not in the vocabulary
    weight: float  # θⱼ, or 0


class SpamPrediction(NamedTuple):
    words: list[WordTrace]  # in the order of the message
    weights_by_stem: dict[str, float]  # of the stems in the vocabulary; a repeated one counts once
    z: float

    @property
    def is_spam(self) -> bool:
        return self.z >= 0


def classify_message(classifier: SpamClassifier, message: str) -> SpamPrediction:
    """Return z = θ₀ + Σ θⱼ over the distinct vocabulary words j in `message`, with its terms."""
    words = bag_of_words.normalise_text(message, classifier.options)
    stems = bag_of_words.stem_words(words, classifier.options)
    traces = []
    weights_by_stem = {}
    for word, stem in zip(words, stems, strict=True):
        if stem in classifier.vocabulary:
            j = classifier.vocabulary[stem] + 1
            weights_by_stem[stem] = float(classifier.theta[j])
            traces.append(WordTrace(word, stem, j, weights_by_stem[stem]))
        else:
            traces.append(WordTrace(word, stem, None, 0.0))
    z = float(classifier.theta[0] + sum(weights_by_stem.values()))
    return SpamPrediction(traces, weights_by_stem, z)


class SpamPredictionScene(SpamScene[SpamPredictionSettings, SpamClassifier, SpamPrediction]):
    info = SceneInfo(
        title=msg("A message"),
        question=msg("How do words become a verdict?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.spam.prediction_view:SpamPredictionView",
        text_setting_key=SpamPredictionSettings.message.key,
    )
    settings_class = SpamPredictionSettings
    result_keys = (*SpamScene.result_keys, "message")

    def create_initial_state(
        self, problem: Corpus, settings: SpamPredictionSettings, previous: SpamClassifier | None
    ) -> SpamClassifier:
        return problem.fit_classifier(settings)

    def compute_plot_data(
        self, problem: Corpus, settings: SpamPredictionSettings, state: SpamClassifier
    ) -> SpamPrediction:
        return classify_message(state, settings.message)

    def compute_results(
        self, problem: Corpus, settings: SpamPredictionSettings, state: SpamClassifier
    ) -> Mapping[str, Any]:
        prediction = classify_message(state, settings.message)
        message_results = {
            "spam": prediction.is_spam,
            "z": prediction.z,
            "pulls": prediction.weights_by_stem,
            "word_indices": [
                word.feature_number for word in prediction.words if word.feature_number is not None
            ],
        }
        return {**super().compute_results(problem, settings, state), "message": message_results}
