"""The help of the anomaly detection topic: descriptions, search terms and code listings."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "fit": msg(
            "A Gaussian is fitted to normal examples only, and p(x) says how usual a point is. A point with "
            "p(x) < ε is flagged. A few labelled anomalies are kept for choosing ε and for testing it."
        ),
        "gaussian": msg(
            "This is a Gaussian over two features. μ moves the bell, and Σ sets its width and its tilt. The "
            "volume under it is always 1, so a narrower bell is taller."
        ),
        "features": msg(
            "The model expects each feature to be bell-shaped, and a log or a power can make it so. An "
            "anomaly that looks ordinary in every feature is missed. A new feature, such as a ratio, can "
            "make it stand out."
        ),
        "supervised": msg(
            "The detector learns what normal looks like, while logistic regression learns from labelled "
            "anomalies. The curves show the share of faults that each catches. Many labels favour the "
            "classifier, but only for the kind of fault that it has seen."
        ),
    },
    search_terms={
        "fit": (msg("anomaly detection"), msg("density estimation"), msg("outlier")),
        "gaussian": (msg("multivariate Gaussian"), msg("covariance matrix"), msg("normal distribution")),
        "features": (msg("feature transform"), msg("skewness")),
        "supervised": (msg("anomaly detection or supervised learning"),),
    },
    code_listings=(
        "gaussian_density:fit_independent_gaussian",
        "gaussian_density:IndependentGaussian",
        "gaussian_density:fit_multivariate_gaussian",
        "gaussian_density:MultivariateGaussian",
        "classification_metrics:select_best_threshold",
    ),
    octave_line="flag = prod(exp(-(X - mu) .^ 2 ./ (2 * s2)) ./ sqrt(2 * pi * s2), 2) < epsilon;",
    numpy_line="flag = (np.exp(-(X - mu)**2 / (2 * s2)) / np.sqrt(2 * np.pi * s2)).prod(1) < epsilon",
)
