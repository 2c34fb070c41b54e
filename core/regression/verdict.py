"""A run's errors beside the baselines', put into words."""

from collections.abc import Mapping, Sequence
from math import floor, log10

import pandas as pd

from ..language import N_, _, translate
from .baselines import Baseline

SAME = 0.05  # errors this close are a tie: another split moves them as much
OVERFIT_RISE = 1.15  # the test error has climbed this far above its lowest,
OVERFIT_FALL = 0.95  # while the training error went on falling to this share
OVERFIT_GAP = 2.0  # or: this many times the training error, and worse than the straight line
EXACT = 1e-4  # of the mean's error; below it, ratios of errors say nothing

BASELINE_LABELS = {
    "mean": N_("Always the mean"),
    "line": N_("Straight line"),
    "quadratic": N_("Quadratic"),
}
ERROR_LABELS = {
    "train_mse": N_("Training MSE"),
    "test_mse": N_("Test MSE"),
    "train_mae": N_("Training mean error"),
    "test_mae": N_("Test mean error"),
}

History = Sequence[Mapping[str, float]]


def figure(value: float) -> str:
    """Three significant digits, without an exponent for everyday sizes."""
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3g}"
    return f"{value:,.{max(0, 2 - floor(log10(abs(value) or 1)))}f}"


def errors_table(errors: Mapping[str, float], baselines: Mapping[str, Baseline]) -> pd.DataFrame:
    rows = {_("Network"): errors}
    rows |= {translate(BASELINE_LABELS[name]): fit.errors for name, fit in baselines.items()}
    table = pd.DataFrame(rows.values(), index=list(rows))
    shown = {key: translate(label) for key, label in ERROR_LABELS.items() if key in errors}
    return table[list(shown)].rename(columns=shown)


def verdict(history: History, baselines: Mapping[str, Baseline], target: str) -> list[str]:
    """How far off the network is, how that compares, and whether it is overfitting."""
    last = history[-1]
    tested = "test_mse" in last
    mse = "test_mse" if tested else "train_mse"
    if tested:
        miss = _(
            "On rows it has never seen, the network misses {target} by {error} on average.",
            target=target,
            error=figure(last["test_mae"]),
        )
    else:
        miss = _(
            "On the rows it trained on, the network misses {target} by {error} on average.",
            target=target,
            error=figure(last["train_mae"]),
        )
    rivals = {name: baseline.errors[mse] for name, baseline in baselines.items()}
    overfitting = _overfitting(history, baselines) if tested else None
    sentences = [miss, _comparison(last[mse], **rivals), overfitting]
    return [sentence for sentence in sentences if sentence]


def _comparison(network: float, mean: float, line: float, quadratic: float) -> str:
    if min(line, quadratic) < EXACT * mean:
        return _("A line or a quadratic fits this exactly, so no network is needed.")
    if network > (1 - SAME) * mean:
        if min(line, quadratic) > (1 - SAME) * mean:
            return _(
                "Neither it, a line nor a quadratic beats guessing the mean: these features may "
                "say little about the target."
            )
        return _("That is no better than always guessing the mean: it has learnt nothing useful.")
    if network > (1 + SAME) * line:
        return _("That beats guessing the mean, but a straight line does better.")
    if network > (1 + SAME) * quadratic:
        return _("That is at least as good as a straight line, but a quadratic does better.")
    if network > (1 - SAME) * line:
        return _("A straight line does just as well, so the network adds nothing here.")
    if network > (1 - SAME) * quadratic:
        return _("That beats a straight line and ties with a quadratic: it has found the bend.")
    return _(
        "That beats both a straight line and a quadratic, with {gain:.0%} less squared error "
        "than the better of them.",
        gain=1 - network / min(line, quadratic),
    )


def _overfitting(history: History, baselines: Mapping[str, Baseline]) -> str | None:
    last, line = history[-1], baselines["line"].errors
    best = min(range(len(history)), key=lambda epoch: history[epoch]["test_mse"])
    if last["test_mse"] < EXACT * baselines["mean"].errors["test_mse"]:
        return None
    if (
        last["test_mse"] > OVERFIT_RISE * history[best]["test_mse"]
        and last["train_mse"] < OVERFIT_FALL * history[best]["train_mse"]
        and last["test_mse"] > OVERFIT_RISE * last["train_mse"]
    ):
        return _(
            "It is overfitting: the test error was lowest in epoch {epoch}, and has risen since "
            "while the training error fell.",
            epoch=best + 1,
        )
    memorised = last["train_mse"] < line["train_mse"] and last["test_mse"] > line["test_mse"]
    if memorised and last["test_mse"] > OVERFIT_GAP * last["train_mse"]:
        return _("It is overfitting: it fits its training rows far better than it fits new ones.")
    return None
