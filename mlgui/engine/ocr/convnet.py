"""A convolutional network, which scores every sliding window of an image at once.

Neighbouring windows overlap, so they share their hidden units: each layer is a convolution.
A batch of images is (count, height, width, channels), in float32.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlgui.base.arrays import Array, iterate_chunks

type Size = tuple[int, int]  # vertical, horizontal
POSITIONS_PER_CHUNK = 1500  # so that the patches of one matrix product stay in the CPU cache
OUTPUT_WEIGHT_SCALE = 0.1  # of the last layer's initial weights, relative to He initialisation


class Layer(NamedTuple):
    """The geometry of one convolution."""

    unit_count: int
    kernel_size: Size = (1, 1)
    stride: Size = (1, 1)
    dilation: Size = (1, 1)  # the distance between the inputs that a unit reads
    padding: Size = (0, 0)  # zeros added on each side

    @property
    def receptive_field(self) -> Size:
        height, width = self.kernel_size
        dilation_y, dilation_x = self.dilation
        return (height - 1) * dilation_y + 1, (width - 1) * dilation_x + 1

    def allocate_padded(self, batch: Array) -> tuple[Array, Array]:
        """Return zeros in the shape of `batch` with its padding, and a view of them without the padding."""
        count, height, width, channels = batch.shape
        padding_y, padding_x = self.padding
        padded = np.zeros((count, height + 2 * padding_y, width + 2 * padding_x, channels), batch.dtype)
        return padded, padded[:, padding_y : padding_y + height, padding_x : padding_x + width]

    def view_patches(self, padded: Array) -> Array:
        """Return a view of each position's inputs: (count, rows, columns, *kernel_size, channels)."""
        windows = sliding_window_view(padded, self.receptive_field, axis=(1, 2), writeable=True)
        stride_y, stride_x = self.stride
        dilation_y, dilation_x = self.dilation
        return np.moveaxis(windows[:, ::stride_y, ::stride_x, :, ::dilation_y, ::dilation_x], 3, 5)

    def extract_patches(self, batch: Array) -> Array:
        """Pad `batch`, and return its patches as `view_patches` does."""
        padded, interior = self.allocate_padded(batch)
        interior[:] = batch
        return self.view_patches(padded)

    def propagate_delta(self, delta: Array, W: Array, inputs: Array) -> Array:
        """Return ∂J/∂inputs, given `delta` = ∂J/∂z as (positions, unit_count)."""
        channels = inputs.shape[-1]
        padded, interior = self.allocate_padded(inputs)
        patches = self.view_patches(padded)
        kernel = W.reshape(*self.kernel_size, channels, -1)
        for i, j in np.ndindex(*self.kernel_size):  # patches overlap, so one offset is added at a time
            patches[:, :, :, i, j] += (delta @ kernel[i, j].T).reshape(*patches.shape[:3], channels)
        return interior


class LayerCache(NamedTuple):
    """What back-propagation needs from one layer's forward pass."""

    inputs: Array  # (count, height, width, channels)
    patches: Array  # (positions, inputs per unit)


class ConvNet(NamedTuple):
    """ReLU layers and a linear output layer. `weights` holds each layer's matrix W, then its biases b."""

    layers: tuple[Layer, ...]
    weights: Sequence[Array]

    @staticmethod
    def from_random_weights(layers: tuple[Layer, ...], channels: int, rng: np.random.Generator) -> ConvNet:
        """Return a network with He initialisation, for images with so many `channels`."""
        weights: list[Array] = []
        for layer in layers:
            input_count = layer.kernel_size[0] * layer.kernel_size[1] * channels
            deviation = np.sqrt(2 / input_count) * (OUTPUT_WEIGHT_SCALE if layer is layers[-1] else 1)
            weights.append(rng.normal(0, deviation, (input_count, layer.unit_count)))
            weights.append(np.zeros(layer.unit_count))
            channels = layer.unit_count
        return ConvNet(layers, [array.astype(np.float32) for array in weights])

    def unroll_weights(self) -> Array:
        """Return all the weights as one vector θ."""
        return np.concatenate([array.ravel() for array in self.weights])

    def with_weights(self, theta: Array) -> ConvNet:
        """Return a network with the same layers and the unrolled weights `theta`."""
        parts = np.split(theta, np.cumsum([array.size for array in self.weights])[:-1])
        weights = [part.reshape(array.shape) for part, array in zip(parts, self.weights, strict=True)]
        return ConvNet(self.layers, weights)

    def _get_layer_parameters(self) -> list[tuple[Layer, Array, Array]]:
        return list(zip(self.layers, self.weights[::2], self.weights[1::2], strict=True))

    def __call__(self, image: Array, check_cancellation: Callable[[], None] = lambda: None) -> Array:
        """Return the outputs (rows, columns, units) for the windows of one image (height, width, channels).

        Unlike `forward`, it holds the patches of only one chunk in memory.
        """
        activations = image
        for layer, W, b in self._get_layer_parameters():
            patches = layer.extract_patches(activations[None])[0]
            row_count, column_count = patches.shape[:2]
            activations = np.empty((row_count, column_count, layer.unit_count), W.dtype)
            for rows in iterate_chunks(row_count, max(1, POSITIONS_PER_CHUNK // column_count)):
                z = activations[rows].reshape(-1, layer.unit_count)  # a view
                np.matmul(patches[rows].reshape(len(z), -1), W, out=z)
                z += b
                if layer is not self.layers[-1]:
                    np.maximum(z, 0, out=z)
                check_cancellation()
        return activations

    def forward(self, batch: Array) -> tuple[Array, list[LayerCache]]:
        """Return the outputs (count, rows, columns, units) for `batch`, and the caches for `backward`."""
        activations = batch
        caches = []
        for layer, W, b in self._get_layer_parameters():
            patches = layer.extract_patches(activations)
            cache = LayerCache(activations, patches.reshape(-1, len(W)))
            caches.append(cache)
            z = (cache.patches @ W).reshape(*patches.shape[:3], -1)
            z += b
            activations = z if layer is self.layers[-1] else np.maximum(z, 0, out=z)
        return activations, caches

    def backward(self, caches: list[LayerCache], delta: Array) -> list[Array]:
        """Return ∂J/∂weights, in the order of `weights`, given `delta` = ∂J/∂outputs."""
        gradients: list[Array] = []
        for (layer, W, _), cache in zip(self._get_layer_parameters()[::-1], caches[::-1], strict=True):
            delta = delta.reshape(-1, layer.unit_count)
            gradients = [cache.patches.T @ delta, delta.sum(axis=0), *gradients]
            if layer is not self.layers[0]:
                relu_derivative = cache.inputs > 0
                delta = layer.propagate_delta(delta, W, cache.inputs) * relu_derivative
        return gradients
