"""Every command's time and peak memory, on usual inputs and on ten times as much."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from .gaze_sittings import FOLDER
from .inputs import SCALES, SPOTS, write_inputs
from .report_speed import build

COMMANDS = [
    "--help",
    "faces video.mkv",
    "faces photos",
    "analyze video.mkv --spot Gate --start '2025-12-30 09:30'",
    "analyze photos --spot Gate --start '2025-12-31 09:30'",
    "import visits visits.csv",
    "export visits --from 2025-12-01",
    "report -o report.json",
    "report -o report.xlsx",
    "report -o report.pdf",
    "backup site.backup",
    "restore site.backup",
    "gaze DOTS PHOTOS",
    "fit table.csv",
    "model evaluate faces",
    "model train faces --network 1 --epochs 2",
]


def run(command: str, folder: Path) -> str:
    """Memory is that of all its processes together."""
    meanings = {"DOTS": [FOLDER / "s01/points.csv"], "PHOTOS": list(folder.glob("photos/*"))}
    words = [part for word in shlex.split(command) for part in meanings.get(word, [word])]
    program, peak, began = Path(sys.executable).with_name("vistapulse"), 0, time.perf_counter()
    with (folder / "log").open("w") as log:
        process = psutil.Popen([program, *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.03)
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return f"{time.perf_counter() - began:6.2f} s {peak / 1e6:5.0f} MB"


if __name__ == "__main__":
    for scale in SCALES:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            os.environ["VISTAPULSE_HOME"] = str(Path(scratch, "home"))
            write_inputs(Path(scratch), scale)
            build(SPOTS * scale)
            for command in COMMANDS:
                print(f"x{scale:<3}{command[:40]:42}{run(command, Path(scratch))}", flush=True)
