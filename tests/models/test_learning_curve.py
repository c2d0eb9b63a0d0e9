import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error

from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TRAIN, VALIDATION, Column, Table, make_numbered_columns
from mlgui.models import learning_curve
from mlgui.models.batch_fitter import BatchFitter, ModelSpec


def make_ring_dataset(class_count):
    """y is the noisy distance from the origin, binned unless `class_count` is 0."""
    X = np.random.default_rng(0).uniform(-1.7, 1.7, (300, 2))
    y = np.hypot(*X.T) + np.random.default_rng(1).normal(0, 0.2, 300)
    if class_count:
        y = np.digitize(y, [1.2, 1.6][: class_count - 1]).astype(float)
    table = Table((*make_numbered_columns(X), Column("y", y)), split_labels=np.arange(300) % 3)
    return make_dataset(table, DataRequirements((), is_classification=bool(class_count), has_test_set=True))


@pytest.mark.slow
@pytest.mark.parametrize("class_count", [0, 2, 3])
@pytest.mark.parametrize("lam, warm_start_lam", [(0.01, 10), (1, 1), (10, 0.01)])
def test_batched_errors_match_separate_scikit_learn_fits(class_count, lam, warm_start_lam):
    fitter = BatchFitter(make_ring_dataset(class_count), 5)
    subsets = learning_curve.sample_subsets(100, 40, 4, 0)
    warm_start = fitter.fit(ModelSpec(5, warm_start_lam))
    actual = learning_curve.compute_errors(fitter, ModelSpec(5, lam), subsets, warm_start) / fitter.cost_scale
    features = warm_start.basis.splits
    Y = fitter.targets
    for rows, errors in zip(subsets, actual, strict=True):
        expected = np.zeros(2)
        for k in range(Y[TRAIN].shape[1]):
            training = features[TRAIN][rows], Y[TRAIN][rows, k]
            validation = features[VALIDATION], Y[VALIDATION][:, k]
            if class_count:
                reference = LogisticRegression(alpha=lam, solver="newton-cholesky", tol=1e-10).fit(*training)
                expected += [log_loss(y, reference.predict_proba(X)) for X, y in (training, validation)]
            else:
                reference = Ridge(lam).fit(*training)
                expected += [
                    mean_squared_error(y, reference.predict(X)) / 2 for X, y in (training, validation)
                ]
        assert errors == approx(expected, rel=2e-3)
