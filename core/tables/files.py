"""The bytes of a table on disk, unpacked if need be."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import IO

from ..errors import UserError
from .limits import MAX_MEGABYTES, check_size

# What the standard library raises for an archive that is damaged, cut short or has a password.
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


def content_of(path: Path) -> bytes:
    """Of a file that is too large, only enough to show that."""
    openers = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _only_member}
    try:
        check_size(path.name, path.stat().st_size)
        with openers.get(path.suffix.lower(), open)(path, "rb") as file:  # type: ignore[operator]
            return file.read(MAX_MEGABYTES * 10**6 + 1)
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise UserError(
            "The table {file} cannot be opened: {reason}.",
            file=str(path),
            reason=getattr(error, "strerror", None) or str(error),
        ) from error


def _only_member(path: Path, _mode: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise UserError("{file} must hold exactly one file. Unpack it first.", file=path.name)
        return archive.open(names[0])
