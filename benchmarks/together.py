"""Everything at once on one server: a webcam, a training run, an import and a report."""

import os
import tempfile
from functools import partial
from pathlib import Path

from . import clicks
from .browser import browsers, serve
from .dashboard import frame_rate, start_webcam, webcam_pictures
from .inputs import SPOTS, write_inputs
from .report_speed import build


def main(folder: Path) -> None:
    os.environ["VISTAPULSE_HOME"] = str(folder / "home")
    write_inputs(folder, 1)
    build(SPOTS)
    with serve(folder / "log") as (address, _server), browsers(folder) as launch:
        webcam, lab = launch(webcam_pictures(), fps=30), launch()
        lab.goto(f"{address}/lab?view=Your+own+data")
        for label, text in (("Labelled faces", str(folder / "faces")), ("Epochs", "500")):
            lab.get_by_label(label).first.fill(text)
            lab.keyboard.press("Enter")
            lab.wait_for_timeout(1000)
        lab.get_by_role("button", name="Train", exact=True).click()
        epoch = lab.get_by_text("of 500")
        epoch.wait_for()
        start_webcam(webcam, address)
        print(epoch.inner_text())
        print(frame_rate(webcam, partial(clicks.report, launch(), address, folder)))
        print(epoch.inner_text())
    print("Tracebacks in the server's log:", (folder / "log").read_text().count("Traceback"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
