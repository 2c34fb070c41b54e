"""The seven expressions, in the order of every array, table and file."""

from .language import N_

EXPRESSIONS = (
    N_("angry"),
    N_("disgust"),
    N_("fear"),
    N_("happy"),
    N_("sad"),
    N_("surprise"),
    N_("neutral"),
)
UNREADABLE = N_("unreadable")
LABELS = (*EXPRESSIONS, UNREADABLE)

# Okabe and Ito's palette, which colour-blind readers can tell apart, with two greys.
COLOURS = {
    "angry": "#D55E00",
    "disgust": "#CC79A7",
    "fear": "#E69F00",
    "happy": "#009E73",
    "sad": "#0072B2",
    "surprise": "#56B4E9",
    "neutral": "#8A94A0",
    "unreadable": "#CFD4DA",
}
