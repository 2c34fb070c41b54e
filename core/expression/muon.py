"""The classifier's optimiser."""

from typing import Any

import keras
from keras import ops

MOMENTUM = 0.9
ADAM_RATE_SHARE = 0.4  # Muon's steps have unit spectral norm, so its rate is above Adam's


class KernelMuon(keras.optimizers.Adam):
    """Muon (Jordan et al. 2024) for convolution kernels, and Adam for all other weights.

    It needs far fewer epochs than Adam alone. Keras's own Muon passes over convolutions.
    """

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        if len(variable.shape) != 4:
            super().update_step(gradient, variable, learning_rate * ADAM_RATE_SHARE)
            return
        # Keras has no public way to find a weight's state: see the bound in requirements.txt.
        momentum = self.kernel_momenta[self._get_variable_index(variable)]
        self.assign(momentum, MOMENTUM * momentum + gradient)
        step = ops.reshape(gradient + MOMENTUM * momentum, (-1, variable.shape[-1]))
        self.assign_sub(variable, learning_rate * ops.reshape(_orthogonal(step), variable.shape))

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self.kernel_momenta = [self.add_variable_from_reference(v, "muon") for v in variables]


def _orthogonal(matrix: Any) -> Any:
    """Push all singular values towards one, by Muon's Newton-Schulz polynomial.

    Kernels are tall, so the steps are gathered on the small Gram matrix and applied once.
    """
    matrix = matrix / (ops.norm(matrix) + 1e-7)
    gram = ops.transpose(matrix) @ matrix
    steps = identity = ops.eye(matrix.shape[1])
    for _ in range(4):
        step = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        steps, gram = steps @ step, step @ gram @ step
    return matrix @ steps
