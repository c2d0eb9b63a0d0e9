"""The k-means scenes, against scikit-learn and the course's exercise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from pytest import approx
from sklearn.cluster import KMeans

from mlgui.base import limits
from mlgui.base.messages import InputError
from mlgui.data.readers.dispatch import read_table
from mlgui.runtime.snapshot import create_snapshot
from mlgui.topics.kmeans import base_scene, voronoi
from tests.support.builders import compute_results, create_array_data
from tests.support.course import approx_decimals
from tests.support.unsupervised import SEEDS, run_experiment


@given(SEEDS, st.integers(1, 4), st.integers(1, 12), st.sampled_from([0, 1000, 1e9]))
def test_fit_matches_scikit_learn_at_any_offset_and_distortion_never_increases(seed, n, k, offset):
    X = np.random.default_rng(seed).normal(offset, 1, (150, n))
    run = run_experiment("kmeans", create_array_data(X), k=k, centroids=X[:k].tolist())
    actual = run.get_result().compute_results()
    if actual["sizes"].all():  # scikit-learn relocates an empty cluster
        reference = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
        assert actual["centroids"] - offset == approx(reference.cluster_centers_ - offset, abs=1e-6)
        assert actual["distortion"] == approx(reference.inertia_ / len(X))
    assert np.diff(run.history.get_series("distortion")).max() <= 1e-12


def test_batched_restarts_reach_same_distortions_as_single_runs():
    sweep = run_experiment("kmeans", "clusters", "restarts", restarts=30).get_result()
    distortions = sweep.final_state.distortions
    initial_centroids = sweep.problem.scaler.unscale_features(sweep.final_state.initial_centroids)
    for centroids, expected in zip(initial_centroids.tolist(), distortions, strict=True):
        assert compute_results("kmeans", "clusters", centroids=centroids)["distortion"] == approx(expected)
    assert distortions.max() > 2 * distortions.min()


def test_trail_holds_centroids_of_earlier_even_steps_up_to_its_limit(monkeypatch):
    monkeypatch.setattr(base_scene, "MAX_TRAIL_LENGTH", 3)
    run = run_experiment("kmeans", "uniform", k=6, restarts=1)
    assert run.history.last_step > 8
    for step in range(run.history.last_step + 1):
        expected = [run.get_state(earlier).clustering.centroids for earlier in range(0, step, 2)][:3]
        np.testing.assert_array_equal(run.get_state(step).trail, expected)


def test_kmeans_plus_plus_gives_lower_mean_distortion_than_random():
    mean_distortions = {
        init: np.mean(compute_results("kmeans", "clusters", "restarts", init=init)["distortions"])
        for init in ("random", "kmeans++")
    }
    assert mean_distortions["kmeans++"] < mean_distortions["random"]


def test_k_above_distinct_point_count_is_rejected():
    with pytest.raises(InputError, match=r"K = 3 is more than the number of distinct points, 2"):
        run_experiment("kmeans", create_array_data([[0, 0], [1, 1]] * 5))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_elbow_is_reported_only_for_clustered_data(seed):
    actual = {
        name: compute_results("kmeans", name, "elbow", seed=seed)["elbow"]
        for name in ("clusters", "blobs", "uniform", "bodies-sample")
    }
    assert actual == {"clusters": 5, "blobs": 3, "uniform": None, "bodies-sample": None}


def test_tshirt_size_increases_with_height_and_weight():
    sizes = [
        compute_results("kmeans", "bodies", "tshirts", k=5, height=height, weight=weight)["size"]
        for height, weight in ((152, 48), (185, 150))
    ]
    assert sizes == ["XS", "XL"]


@given(SEEDS)
def test_voronoi_cells_partition_square_by_nearest_site(seed):
    sites = np.random.default_rng(seed).uniform(0, 1, (6, 2))
    cells = voronoi.compute_cells(sites, np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float))
    assert sum(
        (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in (cell.T for cell in cells)
    ) == approx(1)
    assert [np.linalg.norm(sites - cell.mean(axis=0), axis=1).argmin() for cell in cells] == list(range(6))


def test_compressed_photo_has_k_colours_and_reported_distortion():
    run = run_experiment("kmeans", "chelsea", "photo", k=5, iterations=3)
    pixels = create_snapshot(run, run.history.last_step, {}).plot_data.pixels
    assert len(np.unique(pixels.reshape(-1, 3), axis=0)) == 5
    assert ((pixels - run.dataset.table.pixels.astype(float)) ** 2).sum(axis=2).mean() == approx(
        run.get_result().final_state.clustering.distortion, abs=1
    )


def test_read_table_handles_image_orientation_alpha_depth_and_limits(tmp_path, monkeypatch):
    def save_and_read(image, name, **options):
        image.save(tmp_path / name, **options)
        table = read_table(tmp_path / name)
        return (
            table.image_size,
            [column.values[0] for column in table.columns],
            [str(note) for note in table.notes],
        )

    rotation_exif = Image.Exif()
    rotation_exif[ExifTags.Base.Orientation] = 6
    assert save_and_read(Image.new("RGB", (30, 20)), "a.JPG", exif=rotation_exif)[0] == (30, 20)
    assert save_and_read(Image.new("RGBA", (3, 2), (9, 9, 9, 0)), "b.png")[1] == [255, 255, 255]
    assert save_and_read(Image.new("I;16", (3, 2), 0x8000), "c.png")[1] == [128, 128, 128]
    assert save_and_read(Image.new("L", (4000, 2000), 7), "d.png") == (
        (1000, 2000),
        [7, 7, 7],
        ["Shrunk to 2,000 × 1,000 pixels."],
    )
    (tmp_path / "e.png").write_text("not a picture")
    with pytest.raises(InputError, match="not an image"):
        read_table(tmp_path / "e.png")
    monkeypatch.setattr(limits, "MAX_IMAGE_PIXELS", 10**6)
    with pytest.raises(InputError, match="1 megapixels"):
        read_table(tmp_path / "d.png")


@pytest.mark.slow
def test_fit_reproduces_ex7(course):
    run = run_experiment("kmeans", course / "ex7/ex7data2.mat", k=3, centroids="3,3; 6,2; 8,5")
    assert list(run.get_state(1).clustering.labels[:3] + 1) == [1, 3, 2]
    moved_once = [[2.428301, 3.157924], [5.813503, 2.633656], [7.119387, 3.616684]]
    assert run.problem.scaler.unscale_features(run.get_state(2).clustering.centroids) == approx_decimals(
        np.array(moved_once)
    )
    actual = run.get_result().compute_results()
    assert actual["centroids"] == approx_decimals(
        np.array([[1.953995, 5.025570], [3.043671, 1.015410], [6.033667, 3.000525]])
    )
    assert (list(actual["sizes"]), actual["distortion"]) == ([98, 102, 100], approx_decimals(0.888862))
    assert run.history.last_step == 2 * 6 + 1  # six moves, and an assignment that changes nothing
    assert compute_results("kmeans", course / "ex7/ex7data2.mat")["distortion"] == approx_decimals(0.888862)


def test_ex7_bird_gives_same_results_from_png_and_mat(course):
    png, mat = (
        compute_results("kmeans", course / f"ex7/bird_small.{suffix}", "photo") for suffix in ("png", "mat")
    )
    assert png == mat
    assert (png["original_bits"], png["compressed_bits"]) == (393_216, 65_920)
