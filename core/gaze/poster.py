"""The picture of an attention test: the user's, or an invented park whose signs need no words."""

import io
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..vision.media import read_still

MAX_POSTER_MB = 50
LONGEST_PX = 1920  # a screen shows little more
THUMBNAIL_PX = 1000  # Streamlit would reduce a much larger one again at every run of the page
SIZE_PX = (1600, 1000)
INK, PAPER, WOOD = "#1F3A3D", "#FFFFFF", "#7A4B2A"


@dataclass(frozen=True, eq=False)
class Poster:
    picture: np.ndarray

    @cached_property
    def jpeg(self) -> bytes:
        return encoded(self.picture, "JPEG")

    @cached_property
    def png(self) -> bytes:
        return encoded(self.picture, "PNG")

    @cached_property
    def thumbnail(self) -> bytes:
        return encoded(_reduced(self.picture, THUMBNAIL_PX), "JPEG")


def encoded(picture: np.ndarray, kind: str) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, kind, quality=90, compress_level=3)
    return file.getvalue()


def read_poster(name: str, content: bytes) -> Poster:
    return Poster(_reduced(read_still(io.BytesIO(content), name), LONGEST_PX))


def _reduced(picture: np.ndarray, longest_px: int) -> np.ndarray:
    image = Image.fromarray(picture)
    image.thumbnail((longest_px, longest_px))
    return np.asarray(image)


@cache
def built_in_poster() -> Poster:
    image = Image.new("RGB", SIZE_PX, "#CFE8F3")
    draw = ImageDraw.Draw(image)
    _landscape(draw)
    _pagoda(draw, 1270, 610)
    _sign(draw, (60, 60, 560, 230), INK, "09:00 - 17:30", 68)
    _sign(draw, (70, 740, 430, 940), "#C8372D", "-50%", 120)
    _sign(draw, (1180, 820, 1540, 940), "#1560A8", "P  200 m", 70)
    return Poster(np.asarray(image))


def _landscape(draw: ImageDraw.ImageDraw) -> None:
    draw.circle((1430, 140), 80, "#F7C548")
    draw.polygon([(0, 640), (300, 330), (520, 520), (800, 170), (1200, 640)], "#6F8FA6")
    draw.polygon([(800, 170), (905, 293), (835, 270), (790, 320), (755, 272), (702, 293)], PAPER)
    draw.rectangle((0, 610, *SIZE_PX), "#86B66B")
    draw.ellipse((480, 660, 1130, 930), "#4FA3C7")
    draw.polygon([(730, 810), (890, 810), (860, 845), (760, 845)], WOOD)
    draw.polygon([(805, 695), (805, 800), (875, 800)], PAPER)
    for x, y in [(90, 660), (200, 690), (330, 650), (440, 680), (1480, 700), (1550, 650)]:
        draw.rectangle((x - 7, y - 20, x + 7, y + 15), WOOD)
        draw.polygon([(x - 45, y - 15), (x, y - 140), (x + 45, y - 15)], "#2F6B45")


def _pagoda(draw: ImageDraw.ImageDraw, x: int, ground: int) -> None:
    for storey in range(4):
        half, floor = 85 - 15 * storey, ground + 30 - 90 * storey
        draw.rectangle((x - half, floor - 60, x + half, floor), "#B5432F")
        draw.rectangle((x - 12, floor - 42, x + 12, floor), "#F7C548")
        eaves = [(-half - 50, -55), (-half + 15, -92), (half - 15, -92), (half + 50, -55)]
        draw.polygon([(x + right, floor + down) for right, down in eaves], INK)


def _sign(
    draw: ImageDraw.ImageDraw, box: tuple[int, ...], colour: str, text: str, size: int
) -> None:
    draw.rounded_rectangle(box, 24, colour, PAPER, 6)
    middle = ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
    draw.text(middle, text, PAPER, ImageFont.load_default(size), "mm")
