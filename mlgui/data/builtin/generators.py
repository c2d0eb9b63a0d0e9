"""Generators of synthetic tables. Each takes a random generator, the row count m, and `noise` from 0 to 1.

Saved files store only a generator's settings and seed, so its draws and their order must not change.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from mlgui.base.arrays import Array
from mlgui.data.table import Column, Table, make_numbered_columns

ANOMALY_INTERVAL = 20  # every 20th row of an anomaly detection table is an anomaly
CM_PER_INCH = 2.54
MAX_LOG_STEP_COUNT = 20_000

# The noise-free y(x) of each generator with one feature, by data set id.
TRUE_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "line": lambda x: 1 + 1.2 * x,
    "curve": lambda x: 2 + 0.5 * x + np.sin(1.8 * x),
    "dam": lambda x: 7 + 0.33 * x + 0.007 * x**2,
    "plots": lambda x: 75 * np.log1p(x.clip(0) / 100) + 2.2 * np.sqrt(x.clip(0)),
}


def _make_table(**columns: Array) -> Table:
    return Table(tuple(Column(name, values) for name, values in columns.items()))


def _make_classification_table(
    X: Array,
    y: Array,
    feature_names: tuple[str, ...] = ("x1", "x2"),
    class_names: tuple[str, ...] = ("0", "1"),
) -> Table:
    features = (Column(name, values) for name, values in zip(feature_names, X.T, strict=True))
    return Table((*features, Column("y", y.astype(float), class_names)), target_column="y")


def _make_anomaly_table(is_anomaly: Array, **features: Array) -> Table:
    target = Column("y", is_anomaly.astype(float), ("normal", "anomaly"))
    return Table((*_make_table(**features).columns, target))


def _make_anomaly_mask(m: int) -> Array:
    return np.asarray(np.arange(m) % ANOMALY_INTERVAL == ANOMALY_INTERVAL - 1)


def _convert_from_polar(radius: Array | float, angle: Array) -> Array:
    """Return Cartesian coordinates (m, 2) for (m,) angles."""
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def generate_line(rng: Generator, m: int, noise: float) -> Table:
    """Return y = 1 + 1.2x, for x from 0 to 4."""
    x = rng.uniform(0, 4, m)
    return _make_table(x=x, y=TRUE_FUNCTIONS["line"](x) + rng.normal(0, 2 * noise, m))


def generate_curve(rng: Generator, m: int, noise: float) -> Table:
    """Return y = 2 + 0.5x + sin(1.8x), for x from 0 to 4."""
    x = rng.uniform(0, 4, m)
    return _make_table(x=x, y=TRUE_FUNCTIONS["curve"](x) + rng.normal(0, noise, m))


def generate_sorted_line(rng: Generator, m: int, noise: float) -> Table:
    """Return noisy points on a line, sorted by y as exported tables often are."""
    x = rng.uniform(0, 4, m)
    y = TRUE_FUNCTIONS["line"](x) - 2 + rng.normal(0, 2 * noise, m)
    order = np.argsort(y)
    return _make_table(x=x[order], y=y[order])


def generate_sorted_classes(rng: Generator, m: int, noise: float) -> Table:
    """Return tumour sizes sorted by class: 65% benign, and then the malignant ones."""
    y = np.arange(m) >= 0.65 * m
    sizes = 2 + y + rng.normal(0, 0.2 + noise, m)
    return _make_classification_table(sizes[:, None], y, ("tumour",), ("benign", "malignant"))


def generate_training_log(rng: Generator, m: int, noise: float) -> Table:
    """Train logistic regression by mini-batch gradient descent for m steps, and return its loss log."""
    training_count = 2500
    batch_size = 256
    alpha = 0.25
    X = rng.standard_normal((3000, 20))
    y_signs = np.sign(X[:, :5].sum(axis=1) + rng.normal(0, 5 * noise, len(X)))
    signed_X = X * y_signs[:, None]  # each row's product with θ is then its margin
    validation_rows = signed_X[training_count:]
    theta = np.zeros(X.shape[1])
    step_count = min(m, MAX_LOG_STEP_COUNT)
    costs = np.empty((step_count, 2))
    for step in range(step_count):
        batch = signed_X[rng.integers(0, training_count, batch_size)]
        costs[step] = [np.logaddexp(0, -rows @ theta).mean() for rows in (batch, validation_rows)]
        errors = 0.5 - 0.5 * np.tanh(batch @ theta / 2)  # sigmoid(−margin)
        theta += alpha * errors @ batch / batch_size
    return _make_table(step=np.arange(float(step_count)), loss=costs[:, 0], val_loss=costs[:, 1])


def generate_dam_flow(rng: Generator, m: int, noise: float) -> Table:
    """Return a dam's outflow, which is quadratic in the change of water level."""
    x = rng.uniform(-45, 45, m)
    return _make_table(level=x, flow=TRUE_FUNCTIONS["dam"](x) + rng.normal(0, 12 * noise, m))


def generate_land_prices(rng: Generator, m: int, noise: float) -> Table:
    """Return prices that are concave in the size of the lot."""
    x = rng.uniform(30, 2000, m)
    return _make_table(lot=x, price=TRUE_FUNCTIONS["plots"](x) + rng.normal(0, 60 * noise, m))


def generate_mixed_features(rng: Generator, m: int, noise: float) -> Table:
    """Return y quadratic in x₁ to x₃, linear in x₄, and independent of x₅ to x₈."""
    X = rng.uniform(-1.7, 1.7, (8, m))
    y = X[0] + 0.8 * X[0] * X[1] + 0.7 * X[2] ** 2 + 0.5 * X[3] + rng.normal(0, 2 * noise, m)
    return Table((*make_numbered_columns(X.T), Column("y", y)))


def generate_screening_tests(rng: Generator, m: int, noise: float) -> Table:
    """Return two test results, for equal numbers of healthy and ill people."""
    y = np.arange(m) % 2
    X = y[:, None] * [1.0, 0.7] + rng.normal(0, 0.2 + noise, (m, 2))
    return _make_classification_table(X, y, ("test1", "test2"), ("healthy", "ill"))


def generate_hyperplane(rng: Generator, m: int, noise: float, feature_count: int) -> Table:
    """Return y linear in `feature_count` standard normal features, with random coefficients."""
    X = rng.standard_normal((feature_count, m))
    y = 1 + rng.standard_normal(feature_count) @ X / np.sqrt(feature_count) + rng.normal(0, noise, m)
    return Table((*make_numbered_columns(X.T), Column("y", y)))


def generate_hills(rng: Generator, m: int, noise: float) -> Table:
    """Return y = sin(1.6x₁) cos(1.3x₂), for x₁ and x₂ from −2 to 2."""
    X = rng.uniform(-2, 2, (m, 2))
    y = np.sin(1.6 * X[:, 0]) * np.cos(1.3 * X[:, 1]) + rng.normal(0, noise / 2, m)
    return Table((*make_numbered_columns(X), Column("y", y)))


def generate_blobs(rng: Generator, m: int, noise: float) -> Table:
    """Return three Gaussian classes whose means lie on a circle."""
    y = np.arange(m) % 3
    X = _convert_from_polar(2.0, 2 * np.pi * y / 3 + 0.4) + rng.normal(0, 0.2 + 2 * noise, (m, 2))
    return _make_classification_table(X, y, class_names=("0", "1", "2"))


def generate_moons(rng: Generator, m: int, noise: float) -> Table:
    """Return two classes on interleaved half circles."""
    y = np.arange(m) % 2
    X = (_convert_from_polar(1.0, rng.uniform(0, np.pi, m)) - [0.5, 0.25]) * (1 - 2 * y)[:, None]
    return _make_classification_table(X + rng.normal(0, 0.6 * noise, (m, 2)), y)


def generate_circles(rng: Generator, m: int, noise: float) -> Table:
    """Return two classes on concentric circles."""
    y = np.arange(m) % 2
    X = _convert_from_polar(1 - 0.6 * y, rng.uniform(0, 2 * np.pi, m))
    return _make_classification_table(X + rng.normal(0, 0.45 * noise, (m, 2)), y)


def generate_xor(rng: Generator, m: int, noise: float) -> Table:
    """Return points whose class is 1 where x₁ and x₂ have opposite signs."""
    X = rng.uniform(0.08, 1, (m, 2)) * rng.choice([-1, 1], (m, 2))
    return _make_classification_table(X + rng.normal(0, 0.4 * noise, (m, 2)), X[:, 0] * X[:, 1] < 0)


def generate_spirals(rng: Generator, m: int, noise: float) -> Table:
    """Return two classes on interleaved spirals."""
    y = np.arange(m) % 2
    radius = np.sqrt(rng.uniform(0.02, 1, m))
    X = _convert_from_polar(radius, 2.8 * np.pi * radius + np.pi * y)
    return _make_classification_table(X + rng.normal(0, 0.16 * noise, (m, 2)), y)


def generate_exam_scores(rng: Generator, m: int, noise: float) -> Table:
    """Return two exam scores, with admission where their sum exceeds about 125."""
    X = rng.uniform(30, 100, (m, 2))
    is_admitted = X.sum(axis=1) + rng.normal(0, 40 * noise, m) > 125
    return _make_classification_table(X, is_admitted, ("exam1", "exam2"), ("refused", "admitted"))


def generate_microchip_tests(rng: Generator, m: int, noise: float) -> Table:
    """Return two test results, with acceptance inside an ellipse."""
    radius = np.sqrt(rng.uniform(0, 1, m))
    X = _convert_from_polar(radius, rng.uniform(0, 2 * np.pi, m)) @ [[1.0, -0.2], [-0.15, 0.95]] + 0.1
    is_accepted = radius + rng.normal(0, 0.3 * noise, m) < 0.7
    return _make_classification_table(X, is_accepted, ("test1", "test2"), ("rejected", "accepted"))


def generate_tumour_sizes(rng: Generator, m: int, noise: float) -> Table:
    """Return tumour sizes, which are malignant above about 2.5 cm."""
    offsets = 2 * (np.arange(m) + rng.uniform(0.3, 0.7, m)) / max(m, 1) - 1  # stratified, from −1 to 1
    sizes = 2.5 + offsets + offsets**3  # denser near the boundary
    is_malignant = sizes + rng.normal(0, 2 * noise, m) > 2.5
    return _make_classification_table(sizes[:, None], is_malignant, ("tumour",), ("benign", "malignant"))


def generate_classes_with_outlier(rng: Generator, m: int, noise: float) -> Table:
    """Return two classes with a wide margin. The last example, of class 1, lies near class 0."""
    y = np.arange(m) % 2
    # u is the signed distance from the boundary, and v the position along it.
    u = (2 * y - 1) * (0.7 + np.abs(rng.normal(0, 0.15 + 1.6 * noise, m)))
    v = rng.uniform(-1.7, 1.7, m)
    y[-1:] = 1
    u[-1:] = -0.45
    v[-1:] = 1.9
    X = np.column_stack([u - v, u + v]) / np.sqrt(2)
    return replace(_make_classification_table(X, y), canvas_spans=((-2.8, 2.8), (-2.8, 2.8)))


def generate_clusters(rng: Generator, m: int, noise: float) -> Table:
    """Return five Gaussian clusters, with no labels."""
    centres = np.array([[-3.6, 2.2], [0.0, 3.0], [4.0, 1.6], [-2.0, -2.2], [2.4, -2.6]])
    return Table(make_numbered_columns(centres[np.arange(m) % 5] + rng.normal(0, 0.1 + 2 * noise, (m, 2))))


def generate_uniform_points(rng: Generator, m: int, noise: float) -> Table:
    """Return points that are uniform on a square, and so have no clusters."""
    return Table(make_numbered_columns(rng.uniform(0, 10, (m, 2)) + rng.normal(0, 3 * noise, (m, 2))))


def generate_correlated_points(rng: Generator, m: int, noise: float) -> Table:
    """Return a 2-D Gaussian whose principal axis is (0.8, 0.6)."""
    major = rng.normal(0, 1.5, m)
    minor = rng.normal(0, 1.6 * noise, m)
    return _make_table(x1=4 + 0.8 * major - 0.6 * minor, x2=9 + 0.6 * major + 0.8 * minor)


def generate_lengths_in_two_units(rng: Generator, m: int, noise: float) -> Table:
    """Return the same lengths in centimetres and in inches, each rounded to an integer."""
    cm = rng.normal(60, 15, m)
    return _make_table(cm=cm.round(), inches=(cm / CM_PER_INCH + rng.normal(0, 6 * noise, m)).round())


def generate_planar_points(rng: Generator, m: int, noise: float) -> Table:
    """Return a 3-D Gaussian that lies in an oblique plane if `noise` is 0."""
    axes = np.linalg.qr(np.array([[1, 0.2, 0.35], [0, 1, 0.2], [0, 0, 1]]).T).Q.T
    return Table(make_numbered_columns(rng.standard_normal((m, 3)) * [1.8, 1.5, 2 * noise] @ axes))


def generate_engine_readings(rng: Generator, m: int, noise: float) -> Table:
    """Return independent Gaussian readings, with anomalies about 4.8 standard deviations from the mean."""
    is_anomaly = _make_anomaly_mask(m)
    anomalous_Z = _convert_from_polar(4.8 + rng.normal(0, 0.1 + 3.5 * noise, m), rng.uniform(0, 2 * np.pi, m))
    Z = np.where(is_anomaly[:, None], anomalous_Z, rng.standard_normal((m, 2)))
    return _make_anomaly_table(is_anomaly, heat=640 + 15 * Z[:, 0], vibration=12 + 1.5 * Z[:, 1])


def generate_server_loads(rng: Generator, m: int, noise: float) -> Table:
    """Return correlated CPU and memory loads. An anomaly is normal in each, but not in the two jointly."""
    is_anomaly = _make_anomaly_mask(m)
    load = rng.standard_normal(m)
    anomalous_imbalance = rng.choice([-1, 1], m) * rng.uniform(0.8, 1.2, m)
    imbalance = np.where(is_anomaly, anomalous_imbalance, rng.normal(0, 0.05 + 0.6 * noise, m))
    load[is_anomaly] *= 0.5
    cpu = 50 + 10 * (load + imbalance)
    memory = 16 + 3.2 * (load - imbalance)
    return _make_anomaly_table(is_anomaly, cpu=cpu, memory=memory)


def generate_server_traffic(rng: Generator, m: int, noise: float) -> Table:
    """Return log-normal CPU and network loads. An anomaly has a high CPU load for its network traffic."""
    is_anomaly = _make_anomaly_mask(m)
    log_demand = rng.normal(0, 0.55, m)
    imbalance = np.where(is_anomaly, rng.uniform(0.45, 0.75, m), 0)
    log_demand[is_anomaly] *= 0.4
    deviation = 0.02 + 0.4 * noise
    log_cpu = log_demand + imbalance + rng.normal(0, deviation, m)
    log_network = log_demand - imbalance + rng.normal(0, deviation, m)
    return _make_anomaly_table(is_anomaly, cpu=16 * np.exp(log_cpu), network=40 * np.exp(log_network))
