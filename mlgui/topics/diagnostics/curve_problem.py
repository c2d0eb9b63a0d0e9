"""The data of the diagnostic curves, with caches of the work that their points share."""

from mlgui.data.dataset import Dataset
from mlgui.models.batch_fitter import BatchFitter, FittedModel, ModelSpec
from mlgui.models.polynomial_degree import find_max_fast_degree

MAX_CLASSIFICATION_DEGREE = 8
MAX_REGRESSION_DEGREE = 10


class CurveProblem:
    """A data set to which many models are fitted. The degree curve runs from 1 to `max_degree`."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.dataset = dataset
        self.training_size = len(dataset.y_train)
        degree_limit = MAX_CLASSIFICATION_DEGREE if dataset.class_names else MAX_REGRESSION_DEGREE
        self.max_degree = find_max_fast_degree(dataset, degree_limit)
        self._seed = seed
        self._fitters_by_degree: dict[int, BatchFitter] = {}
        self._latest_fit: FittedModel | None = None

    def get_fitter(self, model: ModelSpec) -> BatchFitter:
        """Return a fitter for `model`. All polynomials up to `max_degree` share one, and so its features."""
        degree = 1 if model.hidden else max(model.degree, self.max_degree)
        if degree not in self._fitters_by_degree:
            self._fitters_by_degree[degree] = BatchFitter(self.dataset, degree, seed=self._seed)
        return self._fitters_by_degree[degree]

    def fit_model(self, model: ModelSpec) -> FittedModel:
        """Fit `model` to all training rows. The latest fit is cached: the curves and the plot both use it."""
        fit = self._latest_fit  # read once, because another worker may replace it
        if fit is None or fit.model != model:
            fit = self.get_fitter(model).fit(model)
            self._latest_fit = fit
        return fit
