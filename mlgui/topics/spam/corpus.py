"""Labelled messages, their sparse 0/1 feature vectors, and the classifiers trained on those."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.engine.accelerated import sparse_losses
from mlgui.engine.classification_metrics import ConfusionCounts, compute_confusion_counts
from mlgui.engine.features import bag_of_words
from mlgui.engine.features.bag_of_words import BagOfWords, PreprocessingOptions
from mlgui.models.positive_class import select_positive_class
from mlgui.topics.spam.columns import MISSING_CODE
from mlgui.topics.spam.settings import SpamSettings, is_svm
from mlgui.topics.spam.training import fit_sparse_logistic, fit_sparse_svm

MAX_DISTINCT_NUMBER_COUNT = 50  # a numeric column with more values is split at its median
BAG_CACHE_SIZE = 6
VECTOR_CACHE_SIZE = 4
CLASSIFIER_CACHE_SIZE = 32


class SpamFeatureSpec(NamedTuple):
    """All that determines the feature vectors."""

    options: PreprocessingOptions
    uses_other_columns: bool
    vocabulary_size: int


class MessageVectors(NamedTuple):
    vocabulary: dict[str, int]  # each word's column of X
    X: Any  # a SciPy sparse array, (messages, words)


class SpamClassifier(NamedTuple):
    """A linear classifier that predicts spam where z ≥ 0."""

    options: PreprocessingOptions
    vocabulary: dict[str, int]  # the word with index j has the weight θⱼ₊₁
    theta: Array
    z: Array  # (messages,) for the whole corpus

    def list_top_words(self, count: int, sign: int = 1) -> list[tuple[str, float]]:
        """Return the `count` pairs (word, weight) with the highest weights, or the lowest if `sign` is −1."""
        words = list(self.vocabulary)
        weights = self.theta[1:]
        return [(words[j], float(weights[j])) for j in np.argsort(-sign * weights)[:count]]


class Corpus:
    """The messages of a data set. Each stage is cached, so a changed setting repeats only later stages."""

    def __init__(self, dataset: Dataset, settings: SpamSettings) -> None:
        require_training_classes(dataset, exactly_two=True)
        self.dataset = dataset
        self.positive_class = select_positive_class(dataset, settings)
        self.is_spam: Array = dataset.y == self.positive_class
        self._distinct_texts = dataset.table.get_column(dataset.feature_names[0]).levels
        self._get_bag = lru_cache(BAG_CACHE_SIZE)(self._build_bag)
        self._get_vectors = lru_cache(VECTOR_CACHE_SIZE)(self._build_vectors)
        self._get_classifier = lru_cache(CLASSIFIER_CACHE_SIZE)(self._train_classifier)

    @property
    def has_text(self) -> bool:
        """False if each feature is already one word, as in the files of exercise 6."""
        return self._distinct_texts is not None

    @property
    def has_other_columns(self) -> bool:
        """Whether there are features besides the text, such as the sender."""
        return self.has_text and len(self.dataset.feature_names) > 1

    @cached_property
    def evaluation_split(self) -> int:
        """The first of VALIDATION, TEST and TRAIN that has any rows."""
        return next(
            split for split in (VALIDATION, TEST, TRAIN) if (self.dataset.split_labels == split).any()
        )

    @property
    def evaluation_size(self) -> int:
        return int((self.dataset.split_labels == self.evaluation_split).sum())

    def get_text(self, row: int) -> str:
        """Return the message in `row`. Without text, return the names of its positive features."""
        if self.has_text:
            return self._messages[row]
        return " ".join(self.dataset.feature_names[j] for j in np.flatnonzero(self.dataset.X[row] > 0))

    def fit_classifier(self, settings: SpamSettings) -> SpamClassifier:
        """Return the classifier for `settings`, from the cache if it was trained recently."""
        if self.has_text:
            options = PreprocessingOptions(
                uses_stemming=settings.uses_stemming,
                keeps_case=settings.keeps_case,
                keeps_punctuation=settings.keeps_punctuation,
                deobfuscates=settings.deobfuscates,
                uses_bigrams=settings.uses_bigrams,
            )
        else:
            options = PreprocessingOptions(matches_exercise=True)
        features = SpamFeatureSpec(options, settings.uses_other_columns, settings.vocabulary_size)
        lam = 1 / settings.C if is_svm(settings) else settings.lam
        return self._get_classifier(features, is_svm(settings), lam)

    def count_outcomes(self, classifier: SpamClassifier, split: int) -> ConfusionCounts:
        """Return the confusion counts of `classifier` on the rows of `split`."""
        rows = self.dataset.split_labels == split
        return compute_confusion_counts(classifier.z[rows], self.is_spam[rows], 0.0)

    def compute_error_rate(self, classifier: SpamClassifier, split: int) -> float:
        """Return the fraction of `split` that `classifier` misclassifies, or NaN if it has no rows."""
        return 1 - float(self.count_outcomes(classifier, split).accuracy)

    @cached_property
    def _messages(self) -> list[str]:
        return _decode_texts(self.dataset.X[:, 0], self._distinct_texts or ())

    @cached_property
    def _token_bag(self) -> BagOfWords:
        """The tokens before normalisation, which do not depend on any setting."""
        documents = map(bag_of_words.split_into_tokens, self._messages)
        return BagOfWords.from_documents(iterate_cancellable(documents))

    def _convert_feature_to_words(self, feature_index: int) -> list[str]:
        """Return one word per row for a feature other than the text, such as "route=7" or "size>120"."""
        name = self.dataset.feature_names[feature_index]
        values = self.dataset.X[:, feature_index]
        if levels := self.dataset.table.get_column(name).levels:
            return [f"{name}={text}" for text in _decode_texts(values, levels)]
        training_values = values[self.dataset.training_mask]
        if len(np.unique(training_values)) <= MAX_DISTINCT_NUMBER_COUNT:
            return [f"{name}={value:.15g}" for value in values]
        median = np.median(training_values)
        return [f"{name}{'>' if value > median else '≤'}{median:g}" for value in values]

    def _build_bag(self, options: PreprocessingOptions, uses_other_columns: bool) -> BagOfWords:
        """Normalise and stem each distinct token once, rather than once per message."""
        from scipy.sparse import hstack  # imported lazily, for start-up time

        bag = self._token_bag.replace_words(
            bag_of_words.normalise_token(token, options)
            for token in iterate_cancellable(self._token_bag.words)
        )
        if options.uses_stemming:
            bag = bag.replace_words(
                bag_of_words.stem_words([word], options) for word in iterate_cancellable(bag.words)
            )
        if not (uses_other_columns and self.has_other_columns):
            return bag
        word_columns = map(self._convert_feature_to_words, range(1, len(self.dataset.feature_names)))
        documents = zip(*iterate_cancellable(word_columns), strict=True)
        other_bag = BagOfWords.from_documents(iterate_cancellable(documents))
        return BagOfWords(bag.words + other_bag.words, hstack([bag.X, other_bag.X], format="csr"))

    def _build_vectors(self, features: SpamFeatureSpec) -> MessageVectors:
        """Select the vocabulary from the training rows only, and encode every message with it."""
        from scipy.sparse import csr_array  # imported lazily, for start-up time

        if not self.has_text:
            vocabulary = {name: j for j, name in enumerate(self.dataset.feature_names)}
            return MessageVectors(vocabulary, csr_array(self.dataset.X > 0, dtype=float))
        bag = self._get_bag(features.options, features.uses_other_columns)
        training_rows = np.flatnonzero(self.dataset.training_mask)
        word_indices = bag.select_vocabulary(training_rows, features.vocabulary_size)
        if not len(word_indices):
            raise InputError(msg("The training messages hold no words."))
        vocabulary = {bag.words[index]: j for j, index in enumerate(word_indices.tolist())}
        return MessageVectors(vocabulary, bag.X[:, word_indices].astype(float))

    def _train_classifier(self, features: SpamFeatureSpec, uses_svm: bool, lam: float) -> SpamClassifier:
        vocabulary, X = self._get_vectors(features)
        training_rows = np.flatnonzero(self.dataset.training_mask)
        fit_theta = fit_sparse_svm if uses_svm else fit_sparse_logistic
        theta = fit_theta(X[training_rows], self.is_spam[training_rows].astype(float), lam)
        return SpamClassifier(features.options, vocabulary, theta, sparse_losses.compute_scores(X, theta))


def _decode_texts(codes: Array, levels: tuple[str, ...]) -> list[str]:
    """Return the level that each of `codes` indexes, or "" for a missing value."""
    return ["" if code == MISSING_CODE else levels[code] for code in codes.astype(int).tolist()]
