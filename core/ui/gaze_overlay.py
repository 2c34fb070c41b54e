"""Mounts the gaze page's script: the hints, the dot, the space bar and the full-screen tasks."""

import streamlit as st

from ..gaze import tasks
from ..language import _, language
from .gaze_link import Link
from .gaze_routes import PATH
from .shell import web_text

_JS = web_text("gaze_screen.js", "gaze_stage.js", "gaze.js")
_CSS, _HTML = web_text("gaze.css"), web_text("gaze.html")


def overlay(link: Link, attention_s: int, camera_on: bool) -> None:
    """A button with the key `gaze_task_NAME` starts that task.

    The script watches for the click itself, since browsers go full screen only during one.
    """
    link.language = language()
    check = {"kind": "check", "steps": tasks.check_steps()}
    data = {
        "path": PATH,
        "token": link.token,
        "playing": camera_on,
        "tasks": {
            "calibrate": [{"kind": "calibrate", "steps": tasks.calibration_steps()}, check],
            "check": [check],
            "recentre": [{"kind": "recentre", "steps": tasks.recentring_steps()}],
            "attend": [{"kind": "attend", "steps": tasks.attention_steps(attention_s)}],
        },
        "texts": {
            "crop": _("Your eyes, at 50 × 25"),
            "off": _("Sit an arm's length from the screen, with light on your face."),
            "leave": _("Esc to cancel"),
            "lost": _("Your face is out of view"),
            "pointer": _("Move the mouse first, look at it, then press SPACE."),
            "cancelled": _("Stopped before the end."),
            "offline": _("The connection to VistaPulse was lost. Please try again."),
        },
    }
    mount = st.components.v2.component("gaze", html=_HTML, css=_CSS, js=_JS, isolate_styles=False)
    mount(key="gaze_overlay", data=data, on_changed_change=lambda: None)
