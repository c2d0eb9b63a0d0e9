"""Train the networks of photo OCR: python -m scripts.train_ocr.

It needs apt-get and dpkg, and takes about 20 minutes on two cores.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from mlgui.base.arrays import Array
from mlgui.base.resources import get_resource_path
from mlgui.engine.ocr.architectures import LAYERS_BY_NETWORK
from mlgui.engine.ocr.convnet import ConvNet
from mlgui.engine.ocr.gradient_features import ORIENTATION_COUNT
from scripts.train_ocr import batches, training_assets
from scripts.train_ocr.muon import Muon

PEAK_LEARNING_RATE = 0.022
WARMUP_STEP_COUNT = 30
LOG_INTERVAL = 250  # steps
BACKGROUND_COUNT = 900
WORKER_COUNT = 2
JOBS = {  # network name → (batch generator, step count)
    "classifier": (batches.generate_classifier_batch, 12_500),
    "detector": (batches.generate_detector_batch, 17_000),
    "splitter": (batches.generate_splitter_batch, 5000),
}


def train_network(name: str, seed: int, step_fraction: float, package_directory: Path) -> dict[str, Array]:
    """Train the network `name` for `step_fraction` of its steps. Return its entries for weights.npz."""
    start_time = time.monotonic()
    generate_batch, default_step_count = JOBS[name]
    step_count = round(default_step_count * step_fraction)
    rng = np.random.default_rng([seed, *name.encode()])
    threadpool_limits(1)
    background_count = max(2, round(BACKGROUND_COUNT * min(1, step_fraction)))
    assets = training_assets.build_assets(package_directory, rng, background_count)
    network = ConvNet.from_random_weights(LAYERS_BY_NETWORK[name], ORIENTATION_COUNT, rng)
    optimiser = Muon(network.weights)
    costs = []
    for step in range(1, step_count + 1):
        features, compute_cost = generate_batch(assets, rng)
        z, layer_inputs = network.forward(features)
        cost, delta = compute_cost(z)
        # A linear warm-up, and then a linear decay to 1% of the peak.
        learning_rate = PEAK_LEARNING_RATE * min(step / WARMUP_STEP_COUNT, 1.01 - step / step_count)
        optimiser.update_weights(network.backward(layer_inputs, delta), learning_rate)
        costs.append(cost)
        if step % LOG_INTERVAL == 0:
            seconds = time.monotonic() - start_time
            mean_cost = np.mean(costs[-LOG_INTERVAL:])
            print(f"{name} {step}/{step_count}: J = {mean_cost:.4f} after {seconds:.0f} s", flush=True)
    arrays = {f"{name}_{index}": array for index, array in enumerate(network.weights)}
    if name == "classifier":
        arrays["bigrams"] = training_assets.estimate_bigram_log_probabilities(assets, rng)
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--share", dest="step_fraction", type=float, default=1.0, help="fraction of the default step count"
    )
    parser.add_argument("--packages", type=Path, help="directory in which to cache the downloaded packages")
    parser.add_argument("--output", type=Path, default=get_resource_path("assets", "ocr", "weights.npz"))
    options = parser.parse_args()
    arrays: dict[str, Array] = {}
    with TemporaryDirectory() as temporary_directory, ProcessPoolExecutor(WORKER_COUNT) as pool:
        package_directory = options.packages or Path(temporary_directory)
        training_assets.download_packages(package_directory)
        train = partial(
            train_network,
            seed=options.seed,
            step_fraction=options.step_fraction,
            package_directory=package_directory,
        )
        for network_arrays in pool.map(train, JOBS):
            arrays |= network_arrays
    np.savez_compressed(options.output, **{key: array.astype(np.float16) for key, array in arrays.items()})


if __name__ == "__main__":
    main()
