"""The classifier's network and loss."""

from typing import Any

import keras
from keras import layers, ops

from ..labels import LABELS
from .crop import FACE_PX
from .normalisation import BatchNormalisation

ENLARGED_PX = 80  # ResNet's first layers shrink a picture to a quarter, and 12 px would be too few
STAGES = ((64, 1), (128, 2), (256, 2))  # width and blocks: what fits in 1 ms and 5 MB
READABILITY_WEIGHT = 0.5


def build_network(dtype: str = "float32") -> keras.Model:
    """ResNet-18, shortened. Its outputs are seven expression logits and one for unreadable.

    Layers have ResNet's usual names, by which the ImageNet weights find them.
    """

    def unit(x: Any, names: tuple[str, str], width: int, kernel: int = 3, stride: int = 1) -> Any:
        if stride > 1 and kernel > 1:  # "same" would pad one side only, unlike the original
            x = layers.ZeroPadding2D(kernel // 2, dtype=dtype)(x)
        padding = "same" if stride == 1 else "valid"
        x = layers.Conv2D(
            width, kernel, stride, padding, use_bias=False, name=names[0], dtype=dtype
        )(x)
        return BatchNormalisation(names[1], dtype)(x)

    def block(x: Any, name: str, width: int) -> Any:
        stride = width // x.shape[-1]
        y = unit(x, (f"{name}.conv1", f"{name}.bn1"), width, stride=stride)
        y = unit(layers.ReLU(dtype=dtype)(y), (f"{name}.conv2", f"{name}.bn2"), width)
        if stride > 1:
            x = unit(x, (f"{name}.downsample.0", f"{name}.downsample.1"), width, 1, stride)
        return layers.ReLU(dtype=dtype)(layers.Add(dtype=dtype)([x, y]))

    faces = keras.Input((FACE_PX, FACE_PX, 1))
    x = unit(layers.Resizing(ENLARGED_PX, ENLARGED_PX)(faces), ("conv1", "bn1"), 64, 7, 2)
    x = layers.ReLU(dtype=dtype)(layers.MaxPooling2D(3, 2, "same", dtype=dtype)(x))
    for stage, (width, blocks) in enumerate(STAGES, 1):
        for number in range(blocks):
            x = block(x, f"layer{stage}.{number}", width)
    x = layers.ReLU()(unit(x, ("layer4.0.conv1", "layer4.0.bn1"), 512, stride=2))
    x = layers.Dropout(0.2, seed=0)(layers.GlobalAveragePooling2D()(x))
    return keras.Model(faces, layers.Dense(len(LABELS), kernel_initializer="zeros")(x))


def vote_loss(targets: Any, logits: Any) -> Any:
    """Cross-entropy against vote shares, which count for less on a face marked unreadable."""
    expression = -ops.sum(targets[:, :-1] * ops.log_softmax(logits[:, :-1]), axis=1)
    readability = ops.binary_crossentropy(targets[:, -1], logits[:, -1], from_logits=True)
    return expression + READABILITY_WEIGHT * readability


def accuracy(targets: Any, logits: Any) -> Any:
    return ops.argmax(targets[:, :-1], axis=1) == ops.argmax(logits[:, :-1], axis=1)
