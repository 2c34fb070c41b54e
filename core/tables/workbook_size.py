"""Measures an XLSX workbook before it is read, since a small file can stand for a huge table.

Its reader makes room for every cell up to the farthest, and copies a shared text into each cell
that uses it. Running out of memory there ends the whole process. The size that a sheet declares
is no help: some programs leave it out, and Excel counts cells that have only a colour.
"""

import io
import re
import zipfile
from collections.abc import Iterator

import numpy as np

from .limits import MAX_CELLS, check_shape, check_size, no_table

_BLOCK_BYTES = 1 << 20
_FILLED_CELL = re.compile(rb"""[<:]c [^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>/]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_MARKUP_BYTES = len("<si><t></t></si>")


def check_packed_sheets(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(name, sum(part.file_size for part in archive.infolist()))
        parts = [part for part in archive.namelist() if part.lower().endswith(".xml")]
        if not any(part.lower().endswith("workbook.xml") for part in parts):
            raise no_table(name)
        lengths = _text_lengths(archive, [p for p in parts if "sharedstrings" in p.lower()])
        cells = text_bytes = 0
        for part in parts:
            rows = columns = 0
            for block in _blocks(archive, part):
                if places := _FILLED_CELL.findall(block):
                    letters, numbers = zip(*places, strict=True)
                    rows = max(rows, *map(int, set(numbers)))
                    columns = max(columns, *map(_column, set(letters)))
                used = np.array(_SHARED_CELL.findall(block), "S9").astype(int)
                text_bytes += int(lengths.take(used, mode="clip").sum())
                check_size(name, text_bytes)
                if cells + rows * columns > MAX_CELLS:
                    check_shape(name, cells + rows * columns, 1)
            cells += rows * columns


def _text_lengths(archive: zipfile.ZipFile, parts: list[str]) -> np.ndarray:
    ends, offset = [np.zeros(1, int)], 0
    for block in (block for part in parts for block in _blocks(archive, part)):
        ends.append(np.fromiter((end.end() for end in _SHARED_END.finditer(block)), int) + offset)
        offset += len(block)
    return (np.diff(np.concatenate(ends), append=offset) - _MARKUP_BYTES).clip(0)


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A part in pieces that end with a whole tag."""
    rest = b""
    with archive.open(part) as xml:
        while more := xml.read(_BLOCK_BYTES):
            block = rest + more
            whole = block.rfind(b">") + 1 or len(block)
            yield block[:whole]
            rest = block[whole:]


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
