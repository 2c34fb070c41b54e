"""Scores and verdicts in words."""

from ..language import _, translate
from .evaluation import Evaluation
from .scores import Estimate
from .study import DESIGNS, Verdict

MOST_NAMED = 10


def model_title(number: int) -> str:
    return _("Model {number}: {design}", number=number, design=translate(DESIGNS[number].title))


def with_interval(share: Estimate) -> str:
    return _(
        "{value:.1%} ({low:.1%} to {high:.1%})", value=share.value, low=share.low, high=share.high
    )


def outcome_words(verdict: Verdict) -> str:
    return {
        "held": _("It held."),
        "reversed": _("It did not hold."),
        "undecided": _("Too close to tell."),
    }[verdict.outcome]


def comparison_sentences(verdict: Verdict) -> list[str]:
    return [
        _(
            "Model {model} against model {other}: {value:+z.1f} points "
            "(95% interval {low:+z.1f} to {high:+z.1f}).",
            model=comparison.model,
            other=comparison.other,
            value=100 * comparison.gain.value,
            low=100 * comparison.gain.low,
            high=100 * comparison.gain.high,
        )
        for comparison in verdict.comparisons
    ]


def verdict_sentence(verdict: Verdict) -> str:
    return " ".join([outcome_words(verdict), *comparison_sentences(verdict)])


def notices(scores: Evaluation) -> list[str]:
    """What the scores leave out."""
    missing = _(
        "There are no faces of these expressions, so the scores leave them out: {expressions}.",
        expressions=", ".join(map(translate, scores.missing)),
    )
    left_out = _(
        "Pictures left out for having no face, or two labels ({count}): {files}",
        count=len(scores.left_out),
        files=", ".join(scores.left_out[:MOST_NAMED]) + " …" * (len(scores.left_out) > MOST_NAMED),
    )
    return [missing] * bool(scores.missing) + [left_out] * bool(scores.left_out)
