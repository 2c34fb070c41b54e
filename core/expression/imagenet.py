"""Starts the network from ResNet-18's ImageNet weights (torchvision's, BSD-3-Clause)."""

import keras
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from ..errors import UserError

REPOSITORY = "timm/resnet18.tv_in1k"
REVISION = "bbd144b3e5565108aad885f145491d11bc6ce807"


def start_from_imagenet(network: keras.Model) -> None:
    """Fill every convolution and normalisation from the weights of the same name."""
    try:
        weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    except OSError as error:
        raise UserError(
            "The ImageNet weights (47 MB) could not be downloaded from Hugging Face. Connect to "
            "the network, name a mirror in HF_ENDPOINT, or train with --no-imagenet."
        ) from error
    weights["conv1.weight"] = weights["conv1.weight"].sum(axis=1, keepdims=True)  # colour to grey
    for layer in network.layers:
        if isinstance(layer, keras.layers.Conv2D):
            layer.set_weights([weights[f"{layer.name}.weight"].transpose(2, 3, 1, 0)])
        elif isinstance(layer, keras.layers.BatchNormalization):
            parts = ("weight", "bias", "running_mean", "running_var")
            layer.set_weights([weights[f"{layer.name}.{part}"] for part in parts])
