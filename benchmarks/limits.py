"""Input past each limit, given to the real command under a cap on memory."""

import bz2
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import av
import typer
import xlsxwriter
from PIL import Image

from core.tables.limits import MAX_COLUMNS, MAX_MEGABYTES, MAX_ROWS

from .recorder import VISTAPULSE

CAP_MB = 2000
# A small process in between, since a child's peak memory starts from its parent's.
CAPPED = f"""
import resource, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_DATA, ({CAP_MB} * 10**6,) * 2)
began = time.monotonic()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(status, time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PAGE = """
import pathlib, sys
from core.errors import UserError
from core.gaze.poster import read_poster
try:
    read_poster("poster", pathlib.Path(sys.argv[1]).read_bytes())
except UserError as error:
    sys.exit(str(error))
"""
SURVEY, FIT, FACES = ([VISTAPULSE, *words.split()] for words in ("import survey", "fit", "faces"))
GAZE, FER = [VISTAPULSE, "gaze", "{}", "frame.jpg"], [VISTAPULSE, "model", "evaluate"]
POSTER = [sys.executable, "-c", PAGE]
HEADER, MB = b"spot,date,rating\n", 10**6


def workbook(rows: Iterable[bytes], shared_text: str = "") -> bytes:
    """With these rows of XML, and a declared size of one cell."""
    plain, file = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        book.add_worksheet().write("A1", shared_text or "text")
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
        for name in source.namelist():
            head, end, tail = source.read(name).partition(b"</sheetData>")
            with out.open(name, "w") as part:
                part.write(head)
                part.writelines([*rows, end, tail] if end else [])
    return file.getvalue()


def row(number: int, columns: Iterable[str] = "A") -> bytes:
    """Each of its cells holds the shared text."""
    cells = "".join(f'<c r="{column}{number}" t="s"><v>0</v></c>' for column in columns)
    return f'<row r="{number}">{cells}</row>'.encode()


def photo(form: str, side_px: int = 15_000) -> bytes:
    Image.new("L", (side_px, side_px)).save(file := io.BytesIO(), form, compress_level=1)
    return file.getvalue()


def video(form: str, width_px: int = 12_000, height_px: int = 9000) -> bytes:
    with av.open(file := io.BytesIO(), "w", form) as out:
        stream = out.add_stream("libx264", 5, {"preset": "ultrafast", "tune": "zerolatency"})
        stream.codec_context.width, stream.codec_context.height = width_px, height_px
        frame = av.VideoFrame(width_px, height_px, "yuv420p")
        for plane in frame.planes:
            plane.update(bytes(plane.buffer_size))
        for frame.pts in range(3):
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
    return file.getvalue()


def _letters(count: int) -> list[str]:
    return [xlsxwriter.utility.xl_col_to_name(column) for column in range(count)]


CASES: dict[str, tuple[list, Callable[[], bytes]]] = {
    "size.csv": (SURVEY, lambda: bytes(MAX_MEGABYTES * MB + 1)),
    "rows.csv": (SURVEY, lambda: HEADER + b"Gate,2026-05-01,4\n" * (MAX_ROWS + 1000)),
    "columns.csv": (GAZE, lambda: (b"1," * MAX_COLUMNS + b"1\n") * 20_000),
    "cells.csv": (FIT, lambda: b"a," * 99 + b"a\n" + (b"1," * 99 + b"1\n") * 410_000),
    "endless-line.csv": (SURVEY, lambda: HEADER + b"12," * (100 * MB)),
    "open-quotation.csv": (SURVEY, lambda: HEADER + b'"' + b"Gate,2026-05-01,4\n" * MB),
    "unpacks-to-400MB.xlsx": (SURVEY, lambda: workbook([b" " * MB] * 400)),
    "far-corner.xlsx": (FIT, lambda: workbook([row(1_048_576, ["XFD"])])),
    "columns.xlsx": (FIT, lambda: workbook(row(n, _letters(501)) for n in range(2, 200))),
    "repeated-text.xlsx": (SURVEY, lambda: workbook(map(row, range(2, 200_000)), "x" * 30_000)),
    "fer2013.csv.bz2": (FER, lambda: bz2.compress(b"0 " * (5 * MB)) * 1000),
    "pixels.png": (FACES, lambda: photo("PNG")),
    "pixels.jpg": (FACES, lambda: photo("JPEG")),
    "poster.png": (POSTER, lambda: photo("PNG")),
    "pixels.mp4": (FACES, lambda: video("mp4")),
    "pixels.ts": (FACES, lambda: video("mpegts")),
    "grows-midway.h264": (FACES, lambda: video("h264", 640, 360) * 20 + video("h264")),
}


def main(only: str = "") -> None:
    """Every case, or those with `only` in their name."""
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"VISTAPULSE_HOME": scratch, "VISTAPULSE_DATABASE_URL": ""}
        for name in filter(lambda name: only in name, CASES):
            (command, make), path = CASES[name], Path(scratch, name)
            size = path.write_bytes(make())
            words = [path if w == "{}" else w for w in command] + [path] * ("{}" not in command)
            done = subprocess.run(
                [sys.executable, "-c", CAPPED, *words], capture_output=True, text=True, env=env
            )
            path.unlink()
            status, seconds, peak_kib = map(float, done.stdout.split())
            print(
                f"{name} ({size / MB:.2f} MB): exit {status:.0f} after {seconds:.1f} s, "
                f"peak {peak_kib * 1024 / MB:.0f} MB of {CAP_MB}\n"
                f"    {done.stderr.replace(scratch + os.sep, '').strip()[-300:]}",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
