"""Every ratio against the peers, from one run. Each figure is a time or an error."""

import os
import tempfile
from collections.abc import Iterator

from core.expression.classifier import Classifier
from core.expression.fer import load_fer
from core.monitor.readings import Reader

from . import fer_peer, gaze, pipeline, regression_accuracy, regression_speed, report_speed, scenes
from . import report_correction as correction

Row = tuple[str, float, str, float]  # what, ours, the peer, and its figure


def video() -> Iterator[Row]:
    ours = pipeline.walk_by()[1]
    theirs = float(fer_peer.ask("video_seconds", pipeline.WALK_BY))
    yield "A minute of 720p, CPU s", ours, "fer", theirs


def faces() -> Iterator[Row]:
    test, classifier = load_fer(scenes.DATA / "fer2013").test, Classifier()
    outputs = classifier.read(test.pixels)[0], fer_peer.ask("probabilities", test.pixels)
    ours, theirs = (100 * (output.argmax(1) != test.labels).mean() for output in outputs)
    yield "FER+ test faces misread, %", ours, "fer", theirs
    ours = correction.our_errors(classifier, test)[1]
    yield "Error of the index, points", ours, "fer", correction.peer_error(outputs[1], test.labels)

    photos = scenes.labelled_photos(scenes.DATA)
    found = fer_peer.ask("boxes", list(photos))
    peer_boxes = (found[found[:, 0] == number, 1:] for number in range(len(photos)))
    theirs = 100 * (1 - scenes.box_scores(peer_boxes, photos.values())[0])
    ours = 100 * (1 - scenes.photo_scores(Reader(), scenes.DATA)[0])
    yield "Faces missed in photos, %", ours, "fer", theirs


def gazes() -> Iterator[Row]:
    """The peers' errors come with the recorded trials."""
    for frames, errors in gaze.trials(["ours"])[0].groupby("n").mean().iterrows():
        for column, peer in gaze.PEERS.items():
            yield f"Gaze error from {frames} frames, %", errors["ours"], peer, errors[column]


def playground() -> Iterator[Row]:
    fit_s, refit_s, repeat_s, fresh_s = regression_speed.against_fit()
    yield "Classic preset, new architecture, s", fresh_s, "model.fit", fit_s
    yield "Classic preset, repeat run, s", repeat_s, "model.fit", fit_s
    yield "Classic preset, repeat run, s", repeat_s, "model.fit again", refit_s
    ours, theirs = regression_accuracy.cross_validated()[:2, 0]
    yield "All features, cross-validated MSE", ours, "TF tutorial", theirs


def report() -> Iterator[Row]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["VISTAPULSE_HOME"] = home
        report_speed.build()
        ours, theirs = report_speed.against_pandas()
    yield "Report on 5 million visits, CPU s", ours, "pandas load", theirs


if __name__ == "__main__":
    print(f"{'':36}{'ours':>8}  {'peer':16}{'theirs':>8}{'ratio':>8}")
    for measure in (video, faces, gazes, report, playground):
        for what, ours, peer, theirs in measure():
            print(f"{what:36}{ours:8.3g}  {peer:16}{theirs:8.3g}{theirs / ours:8.1f}", flush=True)
