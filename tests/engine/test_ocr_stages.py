"""The stages of the photo OCR pipeline against independent answers."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mlgui.engine.ocr import sequence_decoder
from mlgui.engine.ocr.architectures import OFF_CENTRE, SPACE
from mlgui.engine.ocr.boxes import compute_containment, compute_iou
from mlgui.engine.ocr.convnet import ConvNet, Layer
from mlgui.engine.ocr.gradient_features import compute_gradient_features
from mlgui.engine.ocr.sliding_window import ScoreMap
from mlgui.engine.ocr.text_detection import dilate_horizontally, find_regions
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient

seeds = st.integers(0, 10**6)
LAYERS = (
    Layer(3, (3, 2), stride=(2, 1), padding=(1, 0)),
    Layer(4, (2, 3), dilation=(1, 2), padding=(0, 2)),
    Layer(2),
)


@pytest.mark.slow
@given(seeds)
def test_convnet_gradient_matches_numerical_gradient_and_inference_matches_forward(seed):
    rng = np.random.default_rng(seed)
    template = ConvNet.from_random_weights(LAYERS, 2, rng)
    images = rng.normal(size=(2, 7, 6, 2))
    theta = rng.normal(size=len(template.unroll_weights()))

    def compute_cost(theta):
        return (template.with_weights(theta).forward(images)[0] ** 2).sum() / 2

    network = template.with_weights(theta)
    outputs, caches = network.forward(images)
    gradient = np.concatenate([part.ravel() for part in network.backward(caches, outputs)])
    assert gradient == approx(compute_numerical_gradient(compute_cost, theta, 1e-7), rel=1e-4, abs=1e-4)
    assert network(images[0]) == approx(outputs[0])


@given(seeds, st.integers(0, 20))
def test_dilation_marks_cells_within_radius_in_the_same_row(seed, radius):
    mask = np.random.default_rng(seed).random((6, 15)) < 0.1
    expected = [[row[max(0, j - radius) : j + radius + 1].any() for j in range(len(row))] for row in mask]
    assert dilate_horizontally(mask, radius).tolist() == expected


@pytest.mark.parametrize(
    "radius, expected_spans", [(0, [(0, 8), (16, 24), (24, 32)]), (1, [(0, 32)])], ids=["separate", "joined"]
)
def test_find_regions_joins_windows_that_share_an_edge_after_dilation(radius, expected_spans):
    scores = np.array([[1.0, 1, 0, 0, 1, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1, 1]])
    score_map = ScoreMap(1, 2 + 4 * np.arange(8), 2 + 4 * np.arange(2), scores, np.zeros((2, 8, 2)))
    assert [(region.left, region.right) for region in find_regions(score_map, 0.5, radius)] == expected_spans


def test_iou_and_containment_of_nested_overlapping_and_disjoint_boxes():
    box = np.array([0, 0, 4, 4])
    others = np.array([[1, 1, 3, 3], [2, 0, 6, 4], [5, 5, 6, 6]])
    assert compute_iou(box, others)[0] == approx([1 / 4, 1 / 3, 0])
    assert compute_containment(box, others)[0] == approx([1, 1 / 2, 0])


def test_gradient_features_are_invariant_to_inverting_the_image():
    pixels = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)
    assert compute_gradient_features(255 - pixels) == approx(compute_gradient_features(pixels), abs=1e-5)


@given(seeds)
def test_viterbi_decoder_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    cuts = np.array([0, 3, 5, 9, 12])
    possible_labels = (0, 11, SPACE)
    probabilities = np.zeros((13, OFF_CENTRE + 1))
    probabilities[:, [*possible_labels, OFF_CENTRE]] = rng.dirichlet(np.ones(4), 13)
    cut_scores = rng.random(5)
    bigrams = np.log(rng.dirichlet(np.ones(OFF_CENTRE), OFF_CENTRE))
    bigrams[SPACE, SPACE] = 0
    segment_scores = sequence_decoder.score_segments(cuts, cut_scores, probabilities, 3)

    def score_path(cut_indices, labels):
        segments = zip(cut_indices[:-1], cut_indices[1:], labels, strict=True)
        total = sum(segment_scores[j, j - 1 - i, label] for i, j, label in segments)
        return total + sequence_decoder.BIGRAM_WEIGHT * bigrams[[SPACE, *labels], [*labels, SPACE]].sum()

    subsets = [(0, *inner, 4) for count in range(4) for inner in combinations((1, 2, 3), count)]
    expected = max(
        score_path(subset, labels)
        for subset in subsets
        for labels in product(possible_labels, repeat=len(subset) - 1)
    )
    actual = sequence_decoder.decode_viterbi(cuts, cut_scores, probabilities, bigrams)
    assert score_path(np.searchsorted(cuts, actual.cuts), actual.labels) == approx(expected)
