"""The digits tab: the course's values, accuracy, data augmentation and drawn strokes."""

import numpy as np
import pytest
import scipy.io
from pytest import approx

from mlgui.base.messages import InputError
from mlgui.data.builtin import digits as builtin_digits
from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_experiment
from tests.support.course import approx_decimals

ARC = np.exp(1j * np.radians(np.arange(0, 721, 15)))  # two turns, in steps of 15°
DIGIT_STROKES = {  # strokes as x + iy, with y upwards, in a box about 0.6 wide and 1 tall
    "0": [0.3 + 0.5j + 0.3 * ARC.real[6:32] + 0.5j * ARC.imag[6:32]],
    "1": [[0.33 + 1j, 0.27]],
    "2": [[*(0.3 + 0.73j + 0.27 * ARC[11::-1]), 0.45 + 0.45j, 0, 0.7 + 0.02j]],
    "3": [[*(0.25 + 0.76j + 0.24 * ARC[34:17:-1]), *(0.27 + 0.27j + 0.27 * ARC[30:13:-1])]],
    "4": [[0.1 + 1j, 0.45j, 0.65 + 0.47j], [0.55 + 1j, 0.5]],
    "5": [[0.65 + 1j, 0.15 + 0.98j, 0.08 + 0.55j, *(0.25 + 0.3j + 0.3 * ARC[31:14:-1])]],
    "6": [[0.5 + 1j, 0.22 + 0.75j, *(0.3 + 0.26j + 0.26 * ARC[11:36])]],
    "7": [[1j, 0.65 + 1j, 0.22]],
    "8": [0.3 + 0.77j + 0.23 * ARC[:25], 0.28 + 0.27j + 0.27 * ARC[:25]],
    "9": [0.3 + 0.75j + 0.24 * ARC[:25], [0.55 + 0.9j, 0.45]],
}


@pytest.mark.slow
def test_one_vs_all_accuracy_matches_ex3():
    actual = compute_results("digits", hidden=0, lam=0.1, holdout=0, iterations=500)
    assert actual["train_accuracy"] == approx(0.9646, abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("lam, expected_cost", [(0, 0.287629165), (1, 0.383769859), (3, 0.576051247)])
def test_cost_and_accuracy_with_given_weights_match_ex3_and_ex4(course, lam, expected_cost):
    actual = compute_results("digits", course / "ex3" / "ex3weights.mat", lam=lam)
    assert (actual["cost"], actual["train_accuracy"]) == approx((expected_cost, 0.9752), abs=1e-8)
    assert actual["test_accuracy"] is None


@pytest.mark.slow
def test_digits_from_mat_file_give_built_in_results(tmp_path):
    *pixels, y = (column.values for column in builtin_digits.load_digit_table().columns)
    scipy.io.savemat(
        tmp_path / "ex3data1.mat",
        {"X": np.transpose(pixels), "y": np.where(y, y, 10).astype(np.uint8)[:, None]},
    )
    settings = {"iterations": 5, "examples": 300, "race": False}
    assert compute_results("digits", tmp_path / "ex3data1.mat", **settings) == compute_results(
        "digits", **settings
    )


def test_weights_of_wrong_shape_raise_input_error(tmp_path):
    scipy.io.savemat(tmp_path / "w.mat", {"Theta1": np.ones((25, 400)), "Theta2": np.ones((10, 26))})
    with pytest.raises(InputError, match="25 × 400"):
        create_experiment("digits", tmp_path / "w.mat")


@pytest.mark.slow
def test_default_and_augmented_training_reach_target_test_accuracy():
    default = compute_results("digits", race=False)
    assert default["test_accuracy"] >= 0.92
    assert np.trace(default["confusion"]) / 1500 == approx(default["test_accuracy"])
    assert (default["quadratic_features"], default["cubic_features"]) == (
        400 * 401 // 2,
        400 * 401 * 402 // 6,
    )
    augmented = compute_results(
        "digits",
        race=False,
        hidden=200,
        shifts=True,
        distortions=True,
        solver="adam",
        activation="relu",
        iterations=8,
    )
    assert augmented["test_accuracy"] >= 0.96


@pytest.mark.slow
def test_drawn_digits_are_classified_at_any_scale_and_position():
    experiment = create_experiment("digits", scene="draw")
    result = Run(experiment).advance().get_result()
    for digit, strokes in DIGIT_STROKES.items():
        for scale, offset in ((0.9, 0.05j), (0.06, 0.9 + 0.8j), (0.3, -0.4)):
            rows = [
                (index, point.real, point.imag)
                for index, stroke in enumerate(strokes)
                for point in np.multiply(stroke, scale) + offset
            ]
            settings = result.settings.with_changes({"strokes": rows})
            assert (
                experiment.scene.compute_results(result.problem, settings, result.final_state)["digit"]
                == digit
            )


def test_augmented_images_do_not_depend_on_chunk_size(monkeypatch):
    def prepare_problem():
        return Run(create_experiment("digits", examples=50, shifts=True, iterations=0)).advance().problem

    unchunked = prepare_problem()
    monkeypatch.setattr("mlgui.topics.digits.problem.CHUNK_IMAGE_COUNT", 7)
    chunked = prepare_problem()
    assert len(unchunked.X) == 250 and np.array_equal(unchunked.X, chunked.X)
    assert np.array_equal(unchunked.X_holdout, chunked.X_holdout)


def test_built_in_digits_match_reference_pixel_values():
    X = Run(create_experiment("pca", "digits", "images")).advance().dataset.X
    assert [X.min(), X.max()] == approx_decimals([-0.131963, 1.127688])
    assert X.sum() == approx_decimals(262678.26016, 5)
    assert (np.flatnonzero(X[0])[0] + 1, X[0, 67]) == (68, approx(8.56059680e-06, rel=1e-8))
