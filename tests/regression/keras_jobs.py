"""Stock Keras, in a worker of its own so that the test process stays free of TensorFlow."""

import runpy

import keras


def run_script(progress, path):
    names = runpy.run_path(str(path))
    losses = names["model"].history.history["loss"]
    return names["misses"][:, 0], losses[-1], names["model"].get_weights()


def predict(progress, path, inputs):
    return keras.models.load_model(path)(inputs).numpy()[:, 0]
