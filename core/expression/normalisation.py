"""Batch normalisation that trains quickly on a processor."""

from typing import Any

import keras
import tensorflow as tf


class BatchNormalisation(keras.layers.BatchNormalization):
    """Trains with TensorFlow's fused kernel, where Keras would run a dozen separate steps."""

    def __init__(self, name: str | None = None, dtype: str | None = None) -> None:
        super().__init__(momentum=0.95, epsilon=1e-5, name=name, dtype=dtype)

    def call(self, inputs: Any, training: bool = False) -> Any:
        if not training:
            return super().call(inputs)
        outputs, *statistics = tf.compat.v1.nn.fused_batch_norm(
            inputs, self.gamma.value, self.beta.value, epsilon=self.epsilon
        )
        for moving, now in zip((self.moving_mean, self.moving_variance), statistics, strict=True):
            moving.assign(self.momentum * moving + (1 - self.momentum) * now)
        return outputs
