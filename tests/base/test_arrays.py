import numpy as np
import pytest

from mlgui.base.arrays import find_nonconstant_columns


@pytest.mark.parametrize("m", [1, 2, 3, 6])
def test_find_nonconstant_columns_marks_columns_with_several_distinct_values(m):
    X = np.random.default_rng(m).integers(0, 2, (m, 200)) / 10
    assert find_nonconstant_columns(X).tolist() == [len(set(column)) > 1 for column in X.T]
