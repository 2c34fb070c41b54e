"""The one training run: a job in a warm, low-priority worker, watched and steered from here.

A job is a top-level function in a module that may import TensorFlow. It is named by text, so the
server never imports it:

    # core/gaze/network.py, imported by the worker only
    def train(progress: Progress, patches, dots, weights=None):
        model = build()
        if weights is not None:
            model.set_weights(weights)
        for _ in range(EPOCHS):
            progress.begin_epoch()  # waits here while paused or paced; raises once stopped
            loss = ...
            progress.end_epoch({"loss": loss, "val_loss": ...}, snapshot=model.get_weights())

    # in the server or a command; `__package__` is right under both of this package's names
    NETWORK = f"{__package__}.network"
    warm(NETWORK)  # optional and instant: TensorFlow loads while the user does something else
    run = Run(NETWORK, "train", patches, dots)  # keep it in session state, and it survives reruns
    run.view()  # state, history, latest snapshot, result, error; never blocks
    run.pause(), run.step(), run.resume(), run.stop(), run.set_pace(10)
    run.wait()  # for commands: blocks, then gives the last view or raises the run's UserError

With `model.fit`, call `begin_epoch` and `end_epoch` from a `keras.callbacks.LambdaCallback`, and
`progress.check()` between the batches of a long epoch.

Workers remember nothing. To continue a network, pass its last snapshot to a new run (with the
optimiser's variables, if it should keep its momentum). Arguments, snapshots and results are
pickled: use NumPy arrays, never Keras objects.

Each job module has one worker, which calls the module's `warm_up()` if there is one. Its runs are
threads, so a paused or long run holds nobody up; for repeatable results, seed layers and shuffles
one by one, not globally. A run that nothing refers to any more is stopped, and workers end with
the process that started them.
"""

from .progress import Progress
from .run import Run, State, View
from .workers import warm

__all__ = ["Progress", "Run", "State", "View", "warm"]
