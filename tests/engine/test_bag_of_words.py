"""Text normalisation, stemming and the sparse bag of words."""

import numpy as np

from mlgui.engine.features.bag_of_words import BagOfWords, PreprocessingOptions, normalise_text, stem_words


def test_normalise_text_replaces_addresses_numbers_and_currencies():
    text = "<b>Cheap</b> w4tches: £20 at http://a.b/c, or call 0123456 or me@x.org!"
    expected = "cheap w number tches dollar number at httpaddr or call longnumber or emailaddr"
    assert normalise_text(text, PreprocessingOptions()) == expected.split()


def test_normalise_text_keeps_case_and_punctuation_and_restores_letters_on_request():
    options = PreprocessingOptions(keeps_case=True, keeps_punctuation=True, deobfuscates=True)
    assert normalise_text("FREE w4tches!", options) == ["FREE", "watches", "!"]


def test_stem_words_applies_the_original_porter_algorithm():
    words = ["discounted", "generously", "ponies", "is"]
    assert stem_words(words, PreprocessingOptions()) == ["discount", "gener", "poni", "is"]


def test_select_vocabulary_counts_documents_and_breaks_ties_alphabetically():
    bag = BagOfWords.from_documents([["z", "z", "z", "c"], ["c", "a"], ["z", "unused"]])
    indices = bag.select_vocabulary(rows=np.array([0, 1]), size=10)
    assert [bag.words[index] for index in indices] == ["c", "a", "z"]
