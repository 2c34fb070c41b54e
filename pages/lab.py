"""Model lab: how the expression model was judged, and the means to repeat it."""

import streamlit as st

from core.expression import lab
from core.language import N_, _
from core.ui import access, address, lab_bench, lab_results, shell

study_tab, shipped_tab, own_tab = address.tabs(
    [N_("The five-network study"), N_("The shipped model"), N_("Your own data")]
)
if study_tab.open:
    with study_tab:
        st.markdown(
            _(
                "A published experiment on reading tourists' expressions made three claims. We "
                "trained its five networks on FER2013's original labels to see whether they hold."
            )
        )
        lab_results.study_results(lab.shipped_study())
        st.caption(
            _(
                "A unit is convolution, batch normalisation and dropout. The paper gives no "
                "widths, pooling or scores, so those are ours. Each network was trained once: the "
                "intervals cover the choice of test faces, not the luck of a run. To repeat it: "
                "`vistapulse model study fer2013.csv`"
            )
        )

if shipped_tab.open:
    with shipped_tab:
        lab_results.model_scores(lab.shipped_evaluation(), "shipped")
        st.caption(
            _(
                "These are FER2013's test faces with the cleaner FER+ labels, so the figures "
                "cannot be compared with the study's. To repeat it: "
                "`vistapulse model evaluate fer2013.csv`"
            )
        )

with own_tab:
    if access.require_manager():
        source = lab_bench.data_choice()
        st.markdown(_("**Score a model**"))
        with shell.errors_shown():
            lab_bench.scoring(source)
        st.markdown(_("**Train one of the five**"))
        with shell.errors_shown():
            lab_bench.training(source)
