"""The report in plain sentences, in the reader's language."""

from dataclasses import dataclass
from datetime import date
from math import isnan

from babel.dates import format_date, get_day_names

from ..language import N_, _, language, translate
from ..store.logbook import runs
from .agreement import FEWEST_PAIRS, Agreement
from .findings import (
    AFTERNOON,
    ALL_DAY,
    EVENING,
    EVERY_DAY,
    MIDDAY,
    MORNING,
    WEEKDAYS,
    WEEKEND,
    Finding,
)
from .intervals import FEWEST_DAYS, FEWEST_VISITS
from .report import Report
from .verdicts import Verdict

# Until each weekday has been seen once, a lack of findings says little.
DAYS_TO_TELL = 7
# The usual reading of a correlation between two measures of one thing.
CLOSE_AGREEMENT = 0.6

_WHEN = {
    (EVERY_DAY, ALL_DAY): N_("overall"),
    (EVERY_DAY, MORNING): N_("in the morning"),
    (EVERY_DAY, MIDDAY): N_("around midday"),
    (EVERY_DAY, AFTERNOON): N_("in the afternoon"),
    (EVERY_DAY, EVENING): N_("in the evening"),
    (WEEKDAYS, ALL_DAY): N_("on weekdays"),
    (WEEKDAYS, MORNING): N_("on weekday mornings"),
    (WEEKDAYS, MIDDAY): N_("around midday on weekdays"),
    (WEEKDAYS, AFTERNOON): N_("on weekday afternoons"),
    (WEEKDAYS, EVENING): N_("on weekday evenings"),
    (WEEKEND, ALL_DAY): N_("at weekends"),
    (WEEKEND, MORNING): N_("on weekend mornings"),
    (WEEKEND, MIDDAY): N_("around midday at weekends"),
    (WEEKEND, AFTERNOON): N_("on weekend afternoons"),
    (WEEKEND, EVENING): N_("on weekend evenings"),
}
_FINDINGS = {
    "spot": (
        N_("{spot} is {points} points below the other spots {when}."),
        N_("{spot} is {points} points above the other spots {when}."),
    ),
    "hours": (
        N_("{spot} is {points} points lower {when} than in the rest of the day."),
        N_("{spot} is {points} points higher {when} than in the rest of the day."),
    ),
    "weekdays": (
        N_("{spot} is {points} points lower {when} than on other days."),
        N_("{spot} is {points} points higher {when} than on other days."),
    ),
    "spot_trend": (
        N_("{spot} has fallen {points} points against the other spots {when}."),
        N_("{spot} has risen {points} points against the other spots {when}."),
    ),
    "trend": (
        N_("{spot} has fallen {points} points {when}."),
        N_("{spot} has risen {points} points {when}."),
    ),
}
_REFERENCES = {
    "spot": N_("Median of the other spots"),
    "spot_trend": N_("Median of the other spots"),
    "hours": N_("Rest of the day"),
    "weekdays": N_("Other days"),
    "trend": N_("Earlier days"),
}
VERDICTS = {"better": N_("Better"), "worse": N_("Worse"), "undecided": N_("Cannot tell yet")}


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    change: str | None  # against the period before
    note: str


def day_text(day: date) -> str:
    return format_date(day, "medium", language())


def days_text(first: date, last: date) -> str:
    if first == last:
        return day_text(first)
    return _("{low} to {high}", low=day_text(first), high=day_text(last))


def weekday_names(width: str = "abbreviated") -> list[str]:
    names = get_day_names(width, locale=language())  # type: ignore[arg-type]
    return [names[day] for day in range(7)]


def index_text(value: float | None) -> str:
    return _("too few") if value is None or isnan(value) else f"{value:+z.1f}"


def range_text(low: float | None, high: float | None) -> str:
    if low is None or isnan(low):
        return ""
    return _("{low} to {high}", low=index_text(low), high=index_text(high))


def percent_text(value: float | None) -> str:
    return "—" if value is None or isnan(value) else f"{value:.1f}%"


def title(report: Report) -> str:
    if not report.site:
        return _("Visitor satisfaction")
    return _("{site}: visitor satisfaction", site=report.site)


def period_text(report: Report) -> str:
    return f"{days_text(report.first, report.last)} ({report.zone})"


def simulated_text() -> str:
    return _("Simulated data. These spots and visitors are made up.")


def figures(report: Report) -> list[Figure]:
    now, before = report.totals, report.before

    def change(name: str, form: str = "+z.1f") -> str | None:
        new, old = getattr(now, name), getattr(before, name)
        return None if None in (new, old) or not before.visits else format(new - old, form)

    interval = range_text(now.low, now.high)
    return [
        Figure(
            _("Satisfaction index"),
            index_text(now.index),
            change("index"),
            _("95% interval: {range}", range=interval)
            if interval
            else _("Needs {visits} readable visits", visits=FEWEST_VISITS),
        ),
        Figure(
            _("Visits"),
            f"{now.visits:,}",
            change("visits", "+,"),
            # More visits may only mean more days, as in a site's second month.
            _("Days with data: {days} (before: {before})", days=now.days, before=before.days)
            if before.visits and before.days != now.days
            else _("Days with data: {days}", days=now.days),
        ),
        Figure(
            _("Readable share"),
            percent_text(now.readable_share),
            change("readable_share"),
            _("Readable visits: {visits:,}", visits=now.readable),
        ),
        Figure(
            _("Camera coverage"),
            percent_text(now.coverage),
            change("coverage"),
            _("Hours watched: {hours:,.1f}", hours=now.camera_hours)
            if now.camera_hours >= 1
            else _("Minutes watched: {minutes:.1f}", minutes=60 * now.camera_hours),
        ),
    ]


def finding_text(finding: Finding) -> str:
    template = translate(_FINDINGS[finding.kind][finding.gap > 0])
    points = round(abs(finding.gap))
    return template.format(spot=subject_text(finding), points=points, when=_when(finding))


def subject_text(finding: Finding) -> str:
    return finding.spot or _("The index")


def reference_text(finding: Finding) -> str:
    return translate(_REFERENCES[finding.kind])


def evidence_text(finding: Finding) -> str:
    return _(
        "From {visits:,} readable visits. The gap is {gap} points (95% interval: {range}).",
        visits=finding.visits,
        gap=index_text(finding.gap),
        range=range_text(finding.gap - finding.margin, finding.gap + finding.margin),
    )


def no_findings_text(report: Report) -> str:
    totals = report.totals
    if not totals.visits:
        return _("There are no visits in these days.")
    if not totals.readable:
        return _("No face could be read. Move the camera closer, at face height, facing visitors.")
    if totals.days >= DAYS_TO_TELL:
        return _("Nothing stands out: no spot, hour or weekday differs by more than chance would.")
    if len(report.days) < DAYS_TO_TELL <= report.site_days:
        return _("These days are too few for findings. Choose a week or more.")
    return _(
        "It is too early for findings. More days of visits needed: {days}.",
        days=DAYS_TO_TELL - totals.days,
    )


def no_findings_lines(report: Report) -> list[str]:
    return [no_findings_text(report), *([_mood_text(report)] if report.totals.readable else [])]


def _mood_text(report: Report) -> str:
    """What can be said from the first visit on."""
    counts = report.spots[["readable", "happy", "neutral"]].sum()
    return _(
        "Readable visits: {readable:,}, of which {happy:,} looked happy, {neutral:,} neutral and "
        "{other:,} something else.",
        other=counts["readable"] - counts["happy"] - counts["neutral"],
        **counts,
    )


def verdict_label(verdict: Verdict) -> str:
    if verdict.verdict == "undecided" and not verdict.days_needed:
        return _("Cannot tell")
    return translate(VERDICTS[verdict.verdict])


def verdict_text(verdict: Verdict) -> str:
    sentences = []
    if verdict.change is not None:
        sizes = {
            "change": index_text(verdict.change),
            "range": range_text(verdict.low, verdict.high),
        }
        sentences.append(
            _("{change} points ({range}) against the spots with no fix.", **sizes)
            if verdict.compared_with
            else _(
                "{change} points ({range}). With no spot to compare, season and weather cannot "
                "be ruled out.",
                **sizes,
            )
        )
    if verdict.shared:
        sentences.append(_("Another fix here falls in the same days; they are judged together."))
    if verdict.days_needed:
        sentences.append(_("More days needed: {days}.", days=verdict.days_needed))
    elif verdict.change is None:
        sentences.append(_("There are too few visits before or after it to compare."))
    elif verdict.verdict == "undecided":
        sentences.append(_("Its window has closed with no clear change."))
    return " ".join(sentences)


def agreement_text(agreement: Agreement) -> str:
    if agreement.correlation is None or agreement.low is None or agreement.high is None:
        return _(
            "Agreement needs ratings that vary, on at least {needed} days at a spot that also "
            "have an index. So far: {pairs}.",
            needed=FEWEST_PAIRS,
            pairs=len(agreement.pairs),
        )
    if agreement.low > 0:
        close = agreement.correlation >= CLOSE_AGREEMENT
        reading = (
            _("The index agrees well with what visitors say here.")
            if close
            else _("The index agrees in part with what visitors say here.")
        )
    elif agreement.high < 0:
        reading = _("The index runs against what visitors say here. Do not rely on it alone.")
    else:
        reading = _("The index shows no clear link with what visitors say here.")
    return f"{reading} " + _(
        "Correlation {r:.2f} ({low:.2f} to {high:.2f}), from {pairs} daily ratings of a spot.",
        r=agreement.correlation,
        low=agreement.low,
        high=agreement.high,
        pairs=len(agreement.pairs),
    )


def caveats(report: Report) -> list[str]:
    """What the index is measured from, and whatever else bears on reading this report."""
    lines = [
        _(
            "The index is the share of visitors who looked positive minus the share who looked "
            "negative, from -100 to +100, corrected for the model's known errors. Expressions "
            "are evidence of satisfaction, not satisfaction itself."
        )
    ]
    if (report.spots["index"].notna() & (report.spots["days"] < FEWEST_DAYS)).any():
        lines.append(_("An interval from fewer than three days describes those visits only."))
    if left_out := [note for note in report.notes if note.left_out]:
        listed = "; ".join(days_text(first, last) for first, last, _note in runs(left_out))
        lines.append(_("Days left out ({count}): {days}", count=len(left_out), days=listed))
    if report.uncorrected:
        lines.append(
            _(
                "Visits left uncorrected, because their model's errors are not known: {visits:,}.",
                visits=report.uncorrected,
            )
        )
    return lines


def _when(finding: Finding) -> str:
    if finding.since:
        return _("since {day}", day=day_text(finding.since))
    if phrase := _WHEN.get((finding.weekdays, finding.hours)):
        return translate(phrase)
    if finding.hours == ALL_DAY:
        return _("on {weekday}s", weekday=weekday_names("wide")[finding.weekdays[0]])
    return _("from {start}:00 to {end}:00", start=finding.hours[0], end=finding.hours[1])
