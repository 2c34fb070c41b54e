"""The model lab's views of a study and of a model's scores."""

import numpy as np
import pandas as pd
import streamlit as st

from ..expression import wording
from ..expression.conditions import CLEAN, COVERED, HARD
from ..expression.evaluation import Evaluation
from ..expression.scores import Scores
from ..expression.study import Study
from ..labels import EXPRESSIONS
from ..language import _, translate
from .live_chart import live_chart
from .loss_chart import loss_chart
from .shell import plain

OUTCOME_ICONS = {
    "held": ":green[:material/check_circle:]",
    "reversed": ":red[:material/cancel:]",
    "undecided": ":gray[:material/help:]",
}


def study_results(study: Study) -> None:
    for column, (claim, verdict) in zip(
        st.columns(3, border=True), study.verdicts.items(), strict=True
    ):
        outcome = f"{OUTCOME_ICONS[verdict.outcome]} {wording.outcome_words(verdict)}"
        column.markdown(f"**{translate(claim)}**\n\n{outcome}")
        column.caption("  \n".join(wording.comparison_sentences(verdict)))
    rows = {
        wording.model_title(number): {
            _("Test accuracy (95% interval)"): wording.with_interval(result.test.accuracy),
            _("Mean recall"): f"{result.test.mean_recall.value:.1%}",
            _("Validation accuracy"): f"{result.history[-1]['val_accuracy']:.1%}",
            _("Training accuracy"): f"{result.history[-1]['accuracy']:.1%}",
        }
        for number, result in study.models.items()
    }
    st.table(pd.DataFrame(rows).T, border="horizontal")

    st.markdown(_("**Loss by epoch.** Lower is better. A widening gap means learning by heart."))
    left, right = st.columns(2)
    for column, metric, title in [
        (left, "loss", _("Training")),
        (right, "val_loss", _("Validation")),
    ]:
        losses = {str(n): [epoch[metric] for epoch in r.history] for n, r in study.models.items()}
        with column:
            lines = {number: _("Model {number}", number=number) for number in losses}
            history = pd.DataFrame(losses).to_dict("records")
            loss_chart(history, lines, key=f"study_{metric}", y_title=_("{part} loss", part=title))

    st.markdown(_("**Confusion matrices.** A row shows how the faces of one expression were read."))
    places = st.columns(3) + st.columns(3)
    for place, (number, result) in zip(places, study.models.items(), strict=False):
        with place:
            st.caption(wording.model_title(number))
            _confusion(result.test, f"study_confusion_{number}")


def model_scores(scores: Evaluation, key: str) -> None:
    test = scores.test
    st.markdown(
        _(
            "It reads **{accuracy}** of {faces:,} faces rightly. Counting every expression "
            "equally, that is **{recall}**. Its stated confidence is off by {gap:.1f} points on "
            "average.",
            accuracy=wording.with_interval(test.accuracy),
            faces=test.faces,
            recall=wording.with_interval(test.mean_recall),
            gap=100 * test.calibration_error,
        )
    )
    for notice in wording.notices(scores):
        st.warning(plain(notice), icon=":material/warning:")
    left, right = st.columns(2, gap="large")
    with left:
        _confusion(test, f"{key}_confusion")
        recall = {translate(name): wording.with_interval(r) for name, r in test.recall.items()}
        st.table(pd.Series(recall, name=_("Read rightly (95% interval)")), border="horizontal")
    with right:
        _conditions(scores)


def _conditions(scores: Evaluation) -> None:
    clean = scores.conditions[CLEAN].accuracy or 0
    hard = {
        translate(name): {
            _("Faces read"): f"{bearing.read:.0%}",
            _("Accuracy"): "–" if bearing.accuracy is None else f"{bearing.accuracy:.1%}",
            _("Change, in points"): (
                "–"
                if bearing.accuracy is None or name == CLEAN
                else f"{100 * (bearing.accuracy - clean):+z.1f}"
            ),
        }
        for name, bearing in scores.conditions.items()
        if name in HARD
    }
    covered = {
        translate(name): {
            _("Called unreadable"): f"{1 - bearing.read:.0%}",
            _("Given a wrong label"): f"{bearing.wrong:.1%}",
        }
        for name, bearing in scores.conditions.items()
        if name in COVERED
    }
    st.markdown(_("**Hard conditions**, simulated on the same faces"))
    for rows in (hard, covered):
        st.table(pd.DataFrame(rows).T, border="horizontal")


def _confusion(scores: Scores, key: str) -> None:
    counts, names = np.array(scores.confusion), list(map(translate, EXPRESSIONS))
    with np.errstate(invalid="ignore"):  # an expression with no faces has an empty row
        shares = counts / counts.sum(axis=1, keepdims=True)
    cells = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": shares.tolist(),
        "customdata": counts.tolist(),
        "zmin": 0,
        "zmax": 1,
        # See-through, so that the theme's text can be read on it, light or dark.
        "colorscale": [[0, "rgba(42,168,161,0.06)"], [1, "rgba(42,168,161,0.8)"]],
        "showscale": False,
        "texttemplate": "%{z:.0%}",
        "textfont": {"size": 11},
        "hovertemplate": "%{y} → %{x}: %{customdata}<extra></extra>",
        "xgap": 1,
        "ygap": 1,
    }
    axis = {"fixedrange": True, "showgrid": False, "ticks": "", "tickfont": {"size": 11}}
    layout = {
        "xaxis": axis | {"title": {"text": _("Read as")}},
        "yaxis": axis
        | {"title": {"text": _("Labelled as"), "standoff": 12}, "autorange": "reversed"},
    }
    live_chart({"data": [cells], "layout": layout}, key=key, height=330)
