"""Shared data generators, timing and goals. Orange's Python imports this module, so it needs only NumPy."""

import statistics
import time

import numpy as np

SIZES = (200, 2_000, 10_000)
ENGINE_PREFIX = "engine: "
ENGINE_GOAL = 2
PERCEPTIBLE_MS = 50  # a difference between two shorter times is not visible to a user


def make_ring_data(m, seed):
    """Return X (m, 2) and y (m,): two noisy classes, one surrounding the other."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (m, 2))
    return X, (np.hypot(*X.T) + rng.normal(0, 0.12, m) < 0.7).astype(float)


def make_sine_data(m, seed, n=1):
    """Return X (m, n) and y = sin(5x₁) plus Gaussian noise."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 1, (m, n))
    return X, np.sin(5 * X[:, 0]) + rng.normal(0, 0.2, m)


def make_cluster_data(m, seed):
    """Return X (m, 2) from five Gaussian clusters, and None for y."""
    rng = np.random.default_rng(seed)
    return rng.uniform(-4, 4, (5, 2))[rng.integers(0, 5, m)] + rng.normal(0, 0.8, (m, 2)), None


def make_anomaly_data(m, seed, n=2):
    """Return correlated features X (m, n), and y = 1 for the anomalies, which are every twentieth row."""
    rng = np.random.default_rng(seed)
    y = np.arange(m) % 20 == 0
    return rng.normal(size=(m, n)) @ (np.eye(n) + 0.3) * (1 + 2 * y[:, None]), y.astype(float)


def make_rating_data(m, seed):
    """Return (user, film) pairs X (m, 2) and their ratings y from 1 to 5. One pair in ten is rated."""
    rng = np.random.default_rng(seed)
    user_count = int(np.sqrt(10 * m))
    cells = np.column_stack(np.divmod(rng.choice(user_count * user_count, m, replace=False), user_count))
    users, films = rng.normal(size=(2, user_count, 3))
    expected_ratings = 3.3 + 0.5 * (users[cells[:, 0]] * films[cells[:, 1]]).sum(axis=1)
    return cells.astype(float), (expected_ratings + rng.normal(0, 0.5, m)).round().clip(1, 5)


def measure_median_time_ms(action, repeats=8, budget=5.0, between=lambda: None):
    """Return the median time in ms of `action(k)` for k = 1 to `repeats`, after an untimed `action(0)`.

    It stops once there are two times and they total `budget` seconds. `between` runs untimed before each.
    """
    action(0)
    times = []
    while len(times) < repeats and (len(times) < 2 or sum(times) < budget):
        between()
        start_time = time.perf_counter()
        action(len(times) + 1)
        times.append(time.perf_counter() - start_time)
    return 1000 * statistics.median(times)


def make_report_row(name, ours_ms, peer=None, peer_ms=None, goal=None):
    """Return a report row. `goal` is the minimum of peer_ms / ours_ms.

    An engine row ignores `goal`: it has `ENGINE_GOAL`, or none if both times are below `PERCEPTIBLE_MS`.
    """
    if name.startswith(ENGINE_PREFIX):
        goal = None if max(ours_ms, peer_ms) < PERCEPTIBLE_MS else ENGINE_GOAL
    peer_ms = peer_ms and round(peer_ms, 2)
    return {"name": name, "ours_ms": round(ours_ms, 2), "peer": peer, "peer_ms": peer_ms, "goal": goal}
