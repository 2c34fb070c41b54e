"""Knows a file by its content, so that it counts once under any name."""

import contextlib
import hashlib
import os
from io import BufferedReader, BytesIO
from pathlib import Path

from ..errors import UserError
from ..vision.disk import open_file
from ..vision.media import Video, open_media

# Of a larger file only samples are hashed, or a resumed run would read everything again.
WHOLE_BYTES = 32 << 20
SAMPLES = 32
SAMPLE_BYTES = 256 << 10


def fingerprint(file: BufferedReader | BytesIO) -> str:
    """The same for the same content. A video's also ends in a digest of its first pictures."""
    with contextlib.suppress(UserError), open_media(file, "") as media:
        if isinstance(media, Video):
            opening = media.opening_digest()
            return f"{content_digest(file)}-{opening}"
    return content_digest(file)


def content_digest(file: BufferedReader | BytesIO) -> str:
    size = file.seek(0, os.SEEK_END)
    if size <= WHOLE_BYTES:
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()
    digest = hashlib.sha256(str(size).encode())
    for sample in range(SAMPLES):
        file.seek((size - SAMPLE_BYTES) * sample // (SAMPLES - 1))
        digest.update(file.read(SAMPLE_BYTES))
    return digest.hexdigest()


def fingerprint_at(path: Path) -> str:
    with open_file(path) as file:
        return fingerprint(file)
