"""The gaze page's results: accuracy in words and as a map, the losses, and the heat map."""

import numpy as np
import streamlit as st

from ..csv_text import csv_file
from ..gaze.accuracy import GOOD_PERCENT, Accuracy, bare_parts
from ..gaze.attention import Attention
from ..gaze.calibration import Method
from ..gaze.classic import EPOCHS
from ..gaze.samples import MIN_SAMPLES, count
from ..gaze.sitting import Sitting
from ..language import N_, _, translate
from . import shell
from .loss_chart import COLOURS, GREY, REFRESH_S, loss_chart

METHODS: dict[Method, str] = {"default": N_("Default estimator"), "classic": N_("Classic network")}
PARTS = [
    *(N_("top left"), N_("top middle"), N_("top right")),
    *(N_("middle left"), N_("centre"), N_("middle right")),
    *(N_("bottom left"), N_("bottom middle"), N_("bottom right")),
]


def next_step(sitting: Sitting, camera_on: bool) -> None:
    """Says in one line how things stand, and asks for more samples when they are needed."""
    fitted, samples, bare = sitting.fitted, count(sitting.looks), bare_parts(sitting.looks)
    if not camera_on:
        st.write(_("Teach a green dot to follow your eyes, then see what a poster draws them to."))
        st.info(_("Start the camera. Its pictures are read in memory and never saved."))
    elif not samples and not sitting.calibration:
        st.info(_("When the hints are ticked, press Calibrate and follow the dots with your eyes."))
    elif 0 < samples < MIN_SAMPLES:
        st.info(_("More samples are needed: {count} to go.", count=MIN_SAMPLES - samples))
    elif not fitted and sitting.method == "default":
        st.info(_("Press Calibrate, or switch the dot to the classic network."))
    elif not fitted:
        st.info(_("Train the classic network, and the green dot will follow your eyes."))
    elif samples and bare:
        parts = _(", ").join(translate(PARTS[part]) for part in bare)
        st.warning(_("More samples are needed in these parts of the screen: {parts}.", parts=parts))
    elif fitted.accuracy.percent <= GOOD_PERCENT:
        st.success(_("The green dot follows your eyes. If it drifts, press Re-centre."))
    elif sitting.method == "classic":
        st.warning(_("The dot is still rough. Take more samples, then train again."))
    else:
        st.warning(_("The dot is still rough. Check the hints, then add samples with Calibrate."))


def error_metric(sitting: Sitting, method: Method) -> None:
    fitted = sitting.calibration.get(method)
    st.metric(
        _("Default's error") if method == "default" else _("Classic's error"),
        f"{fitted.accuracy.percent:.1f}%" if fitted else "—",
        help=_("The mean distance from dots it never learned from, as a share of the diagonal."),
        width="content",
    )


def accuracy_map(accuracy: Accuracy, method: Method) -> None:
    figures = {"pixels": accuracy.pixels, "dots": len(accuracy.dots)}
    st.markdown(f"**{translate(METHODS[method])}**")
    if accuracy.fresh:
        st.write(_("Off by {pixels:.0f} px on average, at {dots} fresh dots.", **figures))
    else:
        st.write(
            _(
                "Off by {pixels:.0f} px on average, at {dots} validation dots. Check accuracy "
                "measures it on fresh ones.",
                **figures,
            )
        )
    width, height = accuracy.screen_px.tolist()
    dots, guesses = accuracy.dots * accuracy.screen_px, accuracy.guesses * accuracy.screen_px
    errors_px = accuracy.errors / 100 * np.hypot(width, height)
    links = np.stack([dots, guesses, np.full_like(dots, np.nan)], axis=1).reshape(-1, 2)
    colour = COLOURS[list(METHODS).index(method)]
    traces = [
        _trace(links, mode="lines", line={"color": colour, "width": 1.5}, showlegend=False),
        _trace(
            dots,
            name=_("Dot shown"),
            mode="markers+text" if len(dots) <= 12 else "markers",
            marker={"symbol": "cross", "size": 11, "color": GREY},
            text=[f"{error:.0f} px" for error in errors_px],
            # On the side away from the guess, whose mark would cover it.
            textposition=[
                "bottom center" if above else "top center" for above in guesses[:, 1] < dots[:, 1]
            ],
        ),
        _trace(guesses, name=_("Gaze read"), mode="markers", marker={"size": 11, "color": colour}),
    ]
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    edge = 0.02 * width
    layout = {
        "xaxis": hidden | {"range": [-edge, width + edge]},
        "yaxis": hidden | {"range": [height + edge, -edge], "scaleanchor": "x"},
        "shapes": [
            {"type": "rect", "x0": 0, "y0": 0, "x1": width, "y1": height, "line": {"color": GREY}}
        ],
        "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0},
        "margin": dict.fromkeys("lrtb", 0),
    }
    figure = {"data": traces, "layout": layout}
    st.plotly_chart(figure, key=f"gaze_map_{method}", height=380, config={"staticPlot": True})


def _trace(points: np.ndarray, **style: object) -> dict[str, object]:
    return {"x": points[:, 0].tolist(), "y": points[:, 1].tolist(), **style}


def losses(sitting: Sitting) -> None:
    def draw() -> None:
        run, history = sitting.training, sitting.losses
        if run and run.view().state.ended:
            st.rerun()
        if run and not run.view().history:
            st.caption(_("Starting TensorFlow. The first time takes a few seconds."))
        if run or history:
            lines = {"loss": _("Training samples"), "val_loss": _("Validation samples")}
            epochs = max(EPOCHS, -(-len(history) // EPOCHS) * EPOCHS)
            loss_chart(history, lines, key="gaze_loss", epochs=epochs, height=220)

    shell.live(draw, REFRESH_S if sitting.training else None)


def heat_map(attention: Attention) -> None:
    shares = attention.shares()
    if shares.any():
        st.write(
            _(
                "Most looked at: {part}, for {share:.0%} of the time. The gaze was on the picture "
                "for {on:.0%}.",
                part=translate(PARTS[shares.argmax()]),
                share=shares.max(),
                on=attention.share_on_picture,
            )
        )
    else:
        st.write(_("The gaze was never on the picture."))
    st.image(attention.heat_map.thumbnail, _("Brighter is longer. The blur is the measured error."))
    with st.container(horizontal=True):
        png = attention.heat_map.png
        st.download_button(_("Heat map (PNG)"), png, "attention.png", on_click="ignore")
        table = csv_file(attention.gaze)
        st.download_button(_("Gaze points (CSV)"), table, "attention.csv", on_click="ignore")
