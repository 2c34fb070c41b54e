"""The upload half of the monitor page."""

import numpy as np
import streamlit as st

from ..csv_text import csv_file
from ..language import _
from ..monitor.batch import Batch, Result
from . import shell
from .access import is_manager
from .gate import DEMO_UPLOAD_MB
from .monitor_charts import show_counts, show_timeline
from .monitor_saving import show_saving

REFRESH_S = 0.5


def show_files() -> None:
    batch: Batch | None = st.session_state.get("batch")
    running = batch is not None and batch.running
    uploads = st.file_uploader(
        _("Choose or drop photos and videos"),
        accept_multiple_files=True,
        key="uploads",
        disabled=running,
        max_upload_size=None if is_manager() else DEMO_UPLOAD_MB,
    )
    with st.container(horizontal=True):
        if st.button(_("Analyse"), type="primary", disabled=running or not uploads):
            _start(Batch([(upload.name, upload.getvalue()) for upload in uploads]))
        if st.button(
            _("Run the sample"),
            type="secondary" if uploads or batch else "primary",
            icon=":material/play_circle:",
            disabled=running,
        ):
            with st.spinner(_("Composing the sample…")):
                from ..monitor.sample import sample_clip

                _start(Batch([("sample.mp4", sample_clip())], is_sample=True))

    if batch is None:
        st.info(
            _(
                "Each face gets a box and a label, and each person who passes counts as one visit. "
                "Faces should be at least 48 px wide. With no file at hand, run the sample."
            )
        )
        st.caption(_("Nothing is stored until you save the results to a spot."))
    elif running:
        shell.live(lambda: _show_progress(batch), REFRESH_S)
    else:
        _show_results(batch)


def _start(batch: Batch) -> None:
    st.session_state["batch"] = batch
    st.rerun()


def _show_progress(batch: Batch) -> None:
    if st.button(_("Stop analysing"), icon=":material/stop:"):
        batch.stop()
    if not batch.running:
        st.rerun()
    st.progress(batch.progress, shell.plain(" ".join(batch.unfinished[:1])))
    if picture := batch.current_picture():
        st.image(picture)


def _show_results(batch: Batch) -> None:
    for failure in batch.failures:
        shell.show_user_error(failure)
    if batch.unfinished:
        names = shell.plain(", ".join(batch.unfinished))
        st.warning(_("Stopped. These were not finished and do not count: {files}", files=names))
    if not batch.results:
        return
    if batch.is_sample:
        st.info(
            _("Simulated: a clip composed from two public-domain portraits, not real visitors.")
        )
    result = batch.results[0]
    if len(batch.results) > 1:
        st.subheader(_("All files"), anchor=False)
        visits = np.sum([each.summary.visits for each in batch.results], axis=0)
        names_in_order = [each.outcome.name for each in batch.results]
        left, right = st.columns(2, gap="large")
        by_file = {
            _("File"): names_in_order,
            _("Visits"): [each.summary.visits.sum() for each in batch.results],
            _("Readable"): [each.summary.visits[:-1].sum() for each in batch.results],
        }
        left.dataframe(by_file, hide_index=True, height=300 if len(names_in_order) > 7 else "auto")
        with right:
            show_counts(visits, None)
        row = st.selectbox(
            _("Look at one file"),
            range(len(names_in_order)),
            format_func=names_in_order.__getitem__,
        )
        result = batch.results[row]
    _show_result(result)
    st.download_button(
        _("Download the readings (CSV)"),
        lambda: csv_file(batch.readings()),
        "readings.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    if batch.is_sample:
        st.caption(_("The sample cannot be saved. Analyse a file of your own to begin your site."))
    else:
        show_saving(batch)


def _show_result(result: Result) -> None:
    is_photo = result.outcome.is_photo
    left, right = st.columns(2, gap="large")
    with left:
        if is_photo:
            st.image(result.preview)
        elif result.preview:
            st.video(result.preview, autoplay=True, muted=True, loop=True)
            st.caption(_("The preview shows moments with a face in them, up to a minute."))
        for remark in result.outcome.remarks():
            st.info(shell.plain(remark))
    with right:
        show_counts(result.summary.visits, None if is_photo else result.summary.seconds)
        if not is_photo:
            show_timeline(result.summary, "file")
