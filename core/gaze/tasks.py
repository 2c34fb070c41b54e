"""The full-screen tasks, as steps that the browser plays: a text, a dot or the poster."""

from ..language import _

DOT_S = 1.25
SETTLE_S = 0.5  # the eyes take about this long to find a new dot and come to rest
TEXT_S = 2.5
EDGE = 0.05

Step = dict[str, object]


def calibration_steps() -> list[Step]:
    """Thirty seconds. Each half covers the screen, so moving the head is not tied to one part."""
    grid = _winding(5, 4, EDGE)
    return [
        _text(_("Look at the middle of each dot.")),
        *map(_dot, grid[::2]),
        _text(_("Keep looking at the dots, and now move your head a little.")),
        *map(_dot, grid[::-2]),
    ]


def check_steps() -> list[Step]:
    """None of these dots is among the calibration's."""
    dots = _winding(3, 3, 0.15)
    return [_text(_("Sit naturally. Nine new dots measure the accuracy.")), *map(_dot, dots)]


def recentring_steps() -> list[Step]:
    dots = [(0.5, 0.5), (0.3, 0.35), (0.7, 0.65)]
    return [_text(_("Look at the middle of each dot."), 1.0), *map(_dot, dots)]


def attention_steps(seconds: int) -> list[Step]:
    return [_text(_("Look at the picture as you like.")), {"poster": True, "seconds": seconds}]


def _winding(columns: int, rows: int, edge: float) -> list[tuple[float, float]]:
    xs, ys = ([edge + (1 - 2 * edge) * i / (n - 1) for i in range(n)] for n in (columns, rows))
    return [(x, y) for row, y in enumerate(ys) for x in (xs[::-1] if row % 2 else xs)]


def _text(text: str, seconds: float = TEXT_S) -> Step:
    return {"text": text, "seconds": seconds}


def _dot(dot: tuple[float, float]) -> Step:
    return {"dot": dot, "seconds": DOT_S, "settle": SETTLE_S}
