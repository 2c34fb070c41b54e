"""The report's charts, the same on the page and on paper. Users' text enters them only as data."""

from itertools import pairwise
from math import ceil

import altair as alt
import numpy as np
import pandas as pd

from ..labels import COLOURS
from ..language import _, language, translate
from ..store.logbook import runs
from ..store.tallies import DWELL_EDGES_S
from . import views, wording
from .findings import Finding
from .report import ONE_DAY, Report
from .sheets import heading

# Each is legible on white and on black.
TEAL, ORANGE, GREY = "#14968F", "#D55E00", "#7D8793"
_LOW_TO_HIGH = ["#C4510B", "#F2EFEA", "#0B7A75"]
# So that noise does not look like a pattern, colours span at least this many points each way,
# and at least three standard errors of a usual cell, one visit's being about 60 points.
_LEAST_COLOUR_SPAN = 15
_CHANCE_POINTS = 3 * 60
# More cells than this are too narrow to point at, so days are then joined into weeks.
_MOST_COLUMNS = 92
# For reports of up to a year, and for longer ones.
_DAY_FORMATS = {"en": ("%b %-d", "%b %Y"), "zh": ("%-m月%-d日", "%Y年%-m月")}

Chart = alt.Chart | alt.LayerChart | alt.FacetChart


def ranking(report: Report) -> Chart:
    spots = report.spots[["name", "visits", "index", "low", "high"]]
    centre = report.totals.index or 0
    spots = spots.assign(
        label=spots["index"].map(wording.index_text),
        label_at=spots["high"].fillna(centre),
        colour=np.where(spots["high"] < centre, ORANGE, TEAL),
    )
    base = alt.Chart(spots).encode(
        y=alt.Y("name:N", sort=None, title=None, axis=_NAMES, scale=_in_order(spots["name"])),
        tooltip=_tips("name", "index", "low", "high", "visits"),
    )
    colour = alt.Color("colour:N", scale=None)
    across = alt.X(
        "low:Q",
        title=heading("index"),
        scale=alt.Scale(zero=False, padding=40),
        axis=alt.Axis(tickCount=6),
    )
    return alt.layer(
        base.mark_rule(strokeWidth=3, opacity=0.5).encode(x=across, x2="high:Q", color=colour),
        base.mark_circle(size=90, opacity=1).encode(x="index:Q", color=colour),
        base.mark_text(align="left", dx=6, color=GREY).encode(x="label_at:Q", text="label:N"),
    ).properties(height=84 + _row_px(report) * len(spots))


def emotions(report: Report, spot: str | None) -> Chart:
    counts = views.emotions(report, spot)
    counts = counts.assign(
        expression=counts["expression"].map(translate),
        colour=counts["expression"].map(COLOURS),
        label=[f"{row.visits:,} · {row.share:.1f}%" for row in counts.itertuples()],
    )
    room = alt.Scale(domain=[0, max(1.7 * counts["visits"].max(), 1)], nice=False)
    base = alt.Chart(counts).encode(
        x=alt.X("visits:Q", axis=None, scale=room),
        y=alt.Y("expression:N", sort=None, title=None, axis=_NAMES),
        tooltip=_tips("expression", "visits", "share"),
    )
    return alt.layer(
        base.mark_bar(cornerRadiusEnd=3).encode(color=alt.Color("colour:N", scale=None)),
        base.mark_text(align="left", dx=5, color=GREY).encode(text="label:N"),
    ).properties(height=250)


def trend(report: Report, spot: str | None) -> Chart:
    """Each day's index, the seven-day index with its band, and the days of fixes and notes."""
    days = views.trend(report, spot)
    base = alt.Chart(_dated(days)).encode(x=_days(report))
    tips = _tips("day", "visits", "index", "trend", "low", "high")
    alone = days["trend"].shift(1).isna() & days["trend"].shift(-1).isna()
    size = 36 if len(days) <= _MOST_COLUMNS else 8
    layers = [
        base.mark_area(color=TEAL, opacity=0.18).encode(y=_index("low"), y2="high:Q"),
        base.mark_line(color=TEAL).encode(y="trend:Q"),
        base.mark_circle(color=GREY, size=size).encode(y="index:Q", tooltip=tips),
    ]
    if (alone & days["trend"].notna()).any():
        # A band needs two days in a row. A day on its own has its interval as a bar.
        bars = alt.Chart(_dated(days[alone])).mark_rule(color=TEAL, strokeWidth=8, opacity=0.3)
        layers.insert(0, bars.encode(x="day:T", y=_index("low"), y2="high:Q"))
    events = [(day, note.note, GREY, 24) for day, _last, note in runs(report.notes)] + [
        (v.fix.day, v.fix.description if spot else v.spot, ORANGE, 8)
        for v in report.verdicts
        if spot in (None, v.spot) and report.first <= v.fix.day <= report.last
    ]
    if events:
        table = pd.DataFrame(events, columns=["day", "note", "colour", "top"])
        marks = alt.Chart(_dated(table)).encode(
            x="day:T", color=alt.Color("colour:N", scale=None), tooltip=_tips("day", "note")
        )
        layers.append(marks.mark_rule(strokeDash=[4, 3], strokeWidth=1.5))
        if len(events) <= 6:
            labels = marks.mark_text(align="right", dx=-4, limit=130)
            layers.append(labels.encode(y=alt.Y("top:Q", scale=None), text="note:N"))
    return alt.layer(*layers).properties(height=250)


def calendar(report: Report) -> Chart:
    """The index by spot and day, or by runs of whole weeks when the days are many."""
    length = len(report.days)
    step = 1 if length <= _MOST_COLUMNS else 7 * ceil(length / 7 / _MOST_COLUMNS)
    cells = _dated(views.by_stretch(report, step))
    rows = _in_order(report.spots["name"])
    return (
        alt.Chart(cells, height=70 + _row_px(report) * max(len(report.names), 3))
        .mark_rect()
        .encode(
            x=alt.X("day:T", title=None, axis=_day_axis(report)),
            x2="until:T",
            y=alt.Y("spot:N", title=None, axis=_NAMES, scale=rows),
            color=_heat(cells),
            tooltip=_tips("spot", "day", "visits", "index"),
        )
        .configure_scale(invalid={"color": {"value": f"{GREY}55"}})
    )


def week(report: Report, spot: str | None) -> Chart:
    cells, names = views.week(report, spot), wording.weekday_names()
    hours = list(range(cells["hour"].min(), cells["hour"].max() + 1)) if len(cells) else []
    return (
        alt.Chart(cells.assign(weekday=[names[day] for day in cells["weekday"]]), height=250)
        .mark_rect(cornerRadius=2)
        .encode(
            x=alt.X("hour:O", title=heading("hour"), axis=_UPRIGHT, scale=_in_order(hours)),
            y=alt.Y("weekday:N", title=None, axis=_NAMES, scale=_in_order(names)),
            color=_heat(cells),
            tooltip=_tips("weekday", "hour", "visits", "index"),
        )
        .configure_scale(invalid={"color": {"value": f"{GREY}55"}})
    )


def footfall(report: Report, spot: str | None) -> Chart:
    """Visits by hour of the day, which can be drawn from the first visit on."""
    hours = views.week(report, spot).groupby("hour", as_index=False)["visits"].sum()
    day = range(min([8, *hours["hour"]]), max([18, *hours["hour"]]) + 1)
    across = alt.X("hour:O", title=heading("hour"), axis=_UPRIGHT, scale=_in_order(list(day)))
    return _bars(hours, across)


def dwell(counts: pd.DataFrame) -> Chart:
    classes = [f"{low}-{high}" for low, high in pairwise((0, *DWELL_EDGES_S))]
    return _bars(
        counts.assign(seconds=[*classes, f"{DWELL_EDGES_S[-1]}+"]),
        alt.X("seconds:N", sort=None, title=_("Seconds in view"), axis=_UPRIGHT),
    )


def crowding(levels: pd.DataFrame) -> Chart:
    base = alt.Chart(levels).encode(
        x=alt.X("crowd:Q", title=heading("crowd")).scale(zero=False, padding=20).axis(tickCount=6),
        tooltip=_tips("crowd", "visits", "index", "low", "high"),
    )
    return alt.layer(
        base.mark_rule(color=TEAL, strokeWidth=3, opacity=0.5).encode(y=_index("low"), y2="high:Q"),
        base.mark_line(color=TEAL, point={"color": TEAL, "size": 80}).encode(y="index:Q"),
    ).properties(height=250)


def evidence(report: Report, finding: Finding) -> Chart:
    sides = views.evidence(report, finding).melt("day", var_name="side", value_name="index")
    names = {"subject": wording.subject_text(finding), "reference": wording.reference_text(finding)}
    scale = alt.Scale(domain=[*names.values()], range=[TEAL if finding.gap > 0 else ORANGE, GREY])
    legend = alt.Legend(orient="top", direction="vertical", title=None, labelLimit=220)
    return (
        alt.Chart(_dated(sides.assign(side=sides["side"].map(names))), height=280)
        .mark_line(point=True)
        .encode(
            x=_days(report),
            y=_index("index"),
            color=alt.Color("side:N", scale=scale, legend=legend),
            tooltip=_tips("day", "index"),
        )
    )


def agreement(report: Report) -> Chart:
    spread, few = alt.Scale(zero=False, padding=12), alt.Axis(tickCount=6)
    return (
        alt.Chart(_dated(report.agreement.pairs), height=300)
        .mark_circle(color=TEAL, size=50)
        .encode(
            x=alt.X("index:Q", title=heading("index"), scale=spread, axis=few),
            y=alt.Y("rating:Q", title=heading("rating"), scale=spread, axis=few),
            tooltip=_tips("spot", "day", "index", "rating", "answers"),
        )
    )


# A long name takes two lines where rows have room, and keeps its end, where names tend to differ.
_LINE = r"(test(/[\u2e80-\uffff]/, datum.value) ? 12 : 24)"  # Chinese is twice as wide
_WRAPS = f"length(datum.value) > {_LINE} && height / length(domain('y')) >= 28"
_SPACE = f"lastindexof(slice(datum.value, 0, {_LINE} + 1), ' ')"
_BREAK = f"({_SPACE} > {_LINE} / 2 ? {_SPACE} : {_LINE})"
_NAMES = alt.Axis(
    labelExpr=f"{_WRAPS} ? [slice(datum.value, 0, {_BREAK}), "
    f"truncate(trim(slice(datum.value, {_BREAK})), {_LINE}, 'left')] "
    f": truncate(datum.value, 1.5 * {_LINE}, 'center')",
    labelOffset=alt.ExprRef(f"{_WRAPS} ? -6 : 0"),
    labelLineHeight=13,
    labelLimit=240,
    labelOverlap=False,
    labelFlush=False,
    labelPadding=6,
    ticks=False,
    domain=False,
)
_UPRIGHT = alt.Axis(labelAngle=0, labelOverlap=True)


def _row_px(report: Report) -> int:
    """Room for two lines, unless every name is short."""
    return 26 if all(len(name.encode()) <= 24 for name in report.names) else 34


def _bars(counts: pd.DataFrame, across: alt.X) -> Chart:
    whole = alt.Axis(tickMinStep=1, format=",d")
    return (
        alt.Chart(counts, height=250)
        .mark_bar(color=TEAL, cornerRadiusEnd=3)
        .encode(
            across, alt.Y("visits:Q", title=heading("visits"), axis=whole), tooltip=_tips("visits")
        )
    )


def _in_order(values: pd.Series | list) -> alt.Scale:
    return alt.Scale(domain=list(values), paddingInner=0.08)


def _index(column: str) -> alt.Y:
    return alt.Y(f"{column}:Q", title=heading("index"), scale=alt.Scale(zero=False, padding=12))


def _days(report: Report) -> alt.X:
    ends = [_local(day) for day in (report.days[0] - ONE_DAY, report.days[-1] + ONE_DAY)]
    return alt.X("day:T", title=None, axis=_day_axis(report), scale=alt.Scale(domain=ends))


def _day_axis(report: Report) -> alt.Axis:
    ticks = [_local(day) for day in report.days[:: ceil(len(report.days) / 8)]]
    form = _DAY_FORMATS[language()][len(report.days) > 366]
    return alt.Axis(format=form, values=ticks, grid=False, labelOverlap=True, labelSeparation=8)


def _local(day: np.datetime64) -> dict[str, int]:
    when = pd.Timestamp(day)
    return {"year": when.year, "month": when.month, "date": when.day}


def _dated(table: pd.DataFrame) -> pd.DataFrame:
    """A time with no zone is local to the browser, so each day is drawn as itself anywhere."""
    columns = table.columns.intersection(["day", "until"])
    return table.assign(
        **{c: pd.to_datetime(table[c]).dt.strftime("%Y-%m-%dT00:00") for c in columns}
    )


def _heat(cells: pd.DataFrame) -> alt.Color:
    known = cells["index"].dropna()
    chance = _CHANCE_POINTS / np.sqrt(cells["visits"][known.index].median())
    middle = float(known.median()) if len(known) else 0.0
    span = max(_LEAST_COLOUR_SPAN, chance, float((known - middle).abs().quantile(0.97)))
    domain = [round(middle + side * span) for side in (-1, 0, 1)]
    scale = alt.Scale(domain=domain, range=_LOW_TO_HIGH, clamp=True, interpolate="lab")
    return alt.Color("index:Q", scale=scale, title=heading("index"))


def _tips(*columns: str) -> list[dict[str, str]]:
    kinds = {"day": {"type": "temporal", "format": "%Y-%m-%d"}}
    return [{"field": c, "title": heading(c), **kinds.get(c, {"type": "nominal"})} for c in columns]
