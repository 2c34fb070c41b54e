"""The classifier's network, loss and optimiser."""

from typing import Any

import keras
from keras import layers, ops

from ..labels import EXPRESSIONS
from .crop import FACE_PX

STAGE_WIDTHS = (64, 128)
READABILITY_WEIGHT = 0.5
MOMENTUM = 0.9
ADAM_RATE_SHARE = 0.05  # Muon's steps have unit spectral norm, so its rate is far above Adam's


def build_network() -> keras.Model:
    """A small residual network. Its outputs are seven expression logits and one for unreadable."""
    faces = keras.Input((FACE_PX, FACE_PX, 1))
    x = _unit(_unit(faces, 24, kernel=5, strides=2), 32, pool=True)
    for width in STAGE_WIDTHS:
        x = _unit(x, width)
        x = layers.MaxPooling2D()(x + _unit(x, width))
    x = layers.Dropout(0.2)(layers.Flatten()(_unit(x, 192)))
    return keras.Model(faces, layers.Dense(len(EXPRESSIONS) + 1, kernel_initializer="zeros")(x))


def _unit(x: Any, width: int, kernel: int = 3, strides: int = 1, pool: bool = False) -> Any:
    x = layers.Conv2D(width, kernel, strides, padding="same", use_bias=False)(x)
    x = layers.BatchNormalization(momentum=0.9)(x)
    return layers.ReLU()(layers.MaxPooling2D()(x) if pool else x)


def vote_loss(targets: Any, logits: Any) -> Any:
    """Cross-entropy against vote shares, which are all zero for a face marked unreadable."""
    expression = -ops.sum(targets[:, :-1] * ops.log_softmax(logits[:, :-1]), axis=1)
    readability = ops.binary_crossentropy(targets[:, -1], logits[:, -1], from_logits=True)
    return expression + READABILITY_WEIGHT * readability


def accuracy(targets: Any, logits: Any) -> Any:
    return ops.argmax(targets[:, :-1], axis=1) == ops.argmax(logits[:, :-1], axis=1)


class KernelMuon(keras.optimizers.Adam):
    """Muon (Jordan et al. 2024) for convolution kernels, and Adam for all other weights.

    It needs far fewer epochs than Adam alone. Keras's own Muon passes over convolutions.
    """

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self.kernel_momenta = [self.add_variable_from_reference(v, "muon") for v in variables]

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        if len(variable.shape) != 4:
            super().update_step(gradient, variable, learning_rate * ADAM_RATE_SHARE)
            return
        momentum = self.kernel_momenta[self._get_variable_index(variable)]
        self.assign(momentum, MOMENTUM * momentum + gradient)
        step = ops.reshape(gradient + MOMENTUM * momentum, (-1, variable.shape[-1]))
        self.assign_sub(variable, learning_rate * ops.reshape(_orthogonal(step), variable.shape))


def _orthogonal(matrix: Any) -> Any:
    """Push all singular values towards one, by Muon's Newton-Schulz polynomial."""
    matrix = matrix / (ops.norm(matrix) + 1e-7)
    for _ in range(4):
        gram = ops.transpose(matrix) @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * gram @ gram - 4.775 * gram)
    return matrix
