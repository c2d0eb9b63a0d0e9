"""Bag-of-words features: from a message to its words, and from words to a 0/1 vector."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array

STEM_CACHE_SIZE = 200_000
MIN_STEMMED_LENGTH = 3  # shorter words are left as they are

_HTML_TAG = re.compile(r"<[^<>]{1,300}>")
_URL_OR_EMAIL = re.compile(
    r"(?P<url>(?:https?://|www\.)\S+|\b[\w-]{1,60}\.(?:com|net|org|biz|co\.uk)\b\S*)|\b[\w.]{1,60}@\S+", re.I
)
# The groups match letters, currency signs, a long number, another number, and a punctuation mark.
_LEXEME = re.compile(r"([^\W\d_]+)|([$£€¥]+)|(\d{5,})|(\d+)|([^\w\s])")
_KANA_OR_HAN = re.compile(r"([\u3005\u3041-\u30ff\u3400-\u9fff\uff66-\uff9f]+)")
_OBFUSCATING_DIGIT = re.compile(r"(?<=[A-Za-z])[0134](?=[A-Za-z]{2})")
_LETTER_FOR_DIGIT = {"0": "o", "1": "i", "3": "e", "4": "a"}


class PreprocessingOptions(NamedTuple):
    """How text becomes words."""

    uses_stemming: bool = True
    keeps_case: bool = False  # FREE and free are different words
    keeps_punctuation: bool = False  # each punctuation mark is a word
    deobfuscates: bool = False  # w4tches becomes watches
    uses_bigrams: bool = True  # Japanese and Chinese, which have no spaces, become character bigrams
    matches_exercise: bool = False  # exactly the preprocessing of exercise 6, which its vocabulary expects


def _normalise_as_in_exercise(text: str) -> list[str]:
    text = _HTML_TAG.sub(" ", text.lower())
    text = re.sub(r"[0-9]+", "number", text)
    text = re.sub(r"https?://\S*", "httpaddr", text)
    text = " ".join("emailaddr" if "@" in token[1:-1] else token for token in text.split())
    text = re.sub(r"\$+", "dollar", text)
    tokens = re.split(r"""[ @/#.\-:&*+=\[\]?!(){},'">_<;%]""", text)
    return [word for token in tokens if (word := re.sub(r"[^a-z]", "", token))]


def split_into_tokens(text: str) -> list[str]:
    """Remove HTML tags from `text`, and split it at whitespace."""
    return _HTML_TAG.sub(" ", text).split()


def split_into_bigrams(text: str) -> list[str]:
    """Return the overlapping pairs of characters in `text`, or `text` itself if it is one character."""
    return [text[start : start + 2] for start in range(max(1, len(text) - 1))]


def _normalise_unspaced_token(token: str, options: PreprocessingOptions) -> list[str]:
    """Return the bigrams of each run of kana or Han characters, and the words between those runs."""
    words = []
    for index, run in enumerate(_KANA_OR_HAN.split(token)):
        words += split_into_bigrams(run) if index % 2 else normalise_token(run, options)
    return words


def normalise_token(token: str, options: PreprocessingOptions) -> list[str]:
    """Split `token` into words. URLs, e-mail addresses, numbers and currencies become placeholders."""
    if token.isascii() and token.isalpha():  # the common case needs no regular expression
        return [token if options.keeps_case else token.lower()]
    if options.uses_bigrams and _KANA_OR_HAN.search(token):
        return _normalise_unspaced_token(token, options)
    token = _URL_OR_EMAIL.sub(lambda match: " httpaddr " if match["url"] else " emailaddr ", token)
    if options.deobfuscates:
        token = _OBFUSCATING_DIGIT.sub(lambda match: _LETTER_FOR_DIGIT[match[0]], token)
    if not options.keeps_case:
        token = token.lower()
    words = []
    for letters, currency, long_number, number, punctuation in _LEXEME.findall(token):
        if letters:
            words.append(letters)
        elif currency:
            words.append("dollar")
        elif long_number:
            words.append("longnumber")
        elif number:
            words.append("number")
        elif options.keeps_punctuation:
            words.append(punctuation)
    return words


def normalise_text(text: str, options: PreprocessingOptions) -> list[str]:
    """Return the words in `text`, before stemming."""
    if options.matches_exercise:
        return _normalise_as_in_exercise(text)
    return [word for token in split_into_tokens(text) for word in normalise_token(token, options)]


@cache
def _load_stemmer() -> Callable[[str], str]:
    """Return a memoised function that applies Porter's original algorithm of 1980."""
    from snowballstemmer.porter_stemmer import PorterStemmer  # imported lazily, for start-up time

    @lru_cache(STEM_CACHE_SIZE)
    def stem_word(word: str) -> str:
        # A PorterStemmer is stateful, so sharing one would not be thread-safe.
        return str(PorterStemmer().stemWord(word)) if len(word) >= MIN_STEMMED_LENGTH else word

    return stem_word


def stem_words(words: Iterable[str], options: PreprocessingOptions) -> list[str]:
    """Reduce each word to its stem, if `options` asks for it: "discounted" becomes "discount"."""
    return list(map(_load_stemmer(), words) if options.uses_stemming or options.matches_exercise else words)


class BagOfWords(NamedTuple):
    """X[i, j] is true if document i contains words[j]."""

    words: list[str]
    X: Any  # a boolean scipy.sparse.csr_array, (documents, words)

    @classmethod
    def from_documents(cls, documents: Iterable[Iterable[str]]) -> BagOfWords:
        """Index the words of `documents` in order of first appearance."""
        from scipy.sparse import csr_array  # imported lazily, for start-up time

        word_indices: dict[str, int] = defaultdict(count().__next__)  # a new word gets the next index
        column_indices = array("i")
        row_offsets = array("i", [0])
        for document in documents:
            column_indices.extend(map(word_indices.__getitem__, document))
            row_offsets.append(len(column_indices))
        values = np.ones(len(column_indices), bool)
        shape = (len(row_offsets) - 1, len(word_indices))
        X = csr_array((values, np.asarray(column_indices), np.asarray(row_offsets)), shape)
        return cls(list(word_indices), X)

    def replace_words(self, replacements: Iterable[Iterable[str]]) -> BagOfWords:
        """Replace words[j] by the words in replacements[j], in every document at once."""
        mapping = BagOfWords.from_documents(replacements)
        return BagOfWords(mapping.words, self.X @ mapping.X)

    def select_vocabulary(self, rows: Array, size: int) -> Array:
        """Return the indices of the `size` words that occur in the most of `rows`. Ties are alphabetical."""
        X = self.X[rows]
        X.sum_duplicates()
        document_counts = np.bincount(X.indices, minlength=len(self.words))
        present = np.flatnonzero(document_counts).tolist()
        alphabetical = np.array(sorted(present, key=self.words.__getitem__), np.intp)
        return alphabetical[np.argsort(-document_counts[alphabetical], kind="stable")[:size]]
