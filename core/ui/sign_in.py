"""The forms for signing in and out, and for setting the password."""

import streamlit as st

from ..access import keys, passes, password
from ..errors import UserError
from ..language import _, language
from . import shell
from .access import own_pass

_attempts = password.Attempts()


def ask_password() -> None:
    if st.query_params.get("link") == "wrong":
        st.warning(_("That link's key is wrong or has been used up."))
    st.write(_("The demos are open to everyone. Your own site is for its managers."))
    if not password.has_password():
        st.info(
            _(
                "No password has been set. On the computer that runs VistaPulse, open the link "
                "that it printed when it started. A manager can then set a password here."
            )
        )
        return
    with st.form("sign_in"):
        typed = st.text_input(_("Password"), type="password", autocomplete="current-password")
        sent = st.form_submit_button(_("Sign in"), type="primary")
    st.caption(_("Forgotten? Open the link that VistaPulse printed when it started."))
    if sent:
        _attempts.check(typed)
        # Only an HTTP answer can set a cookie that scripts cannot read.
        ticket = keys.issue_ticket(passes.PASSWORD_DAYS)
        _load(f"/?key={ticket}&lang={language()}")


def _load(address: str) -> None:
    st.html(f'<script>location.replace("{address}")</script>', unsafe_allow_javascript=True)
    st.stop()


def sign_out() -> None:
    st.write(_("This browser is signed in as a manager."))
    if st.button(_("Sign out"), icon=":material/logout:"):
        passes.revoke(own_pass())
        _load(f"/sign_in?lang={language()}")


def change_password() -> None:
    st.subheader(_("Password for other managers"), anchor=False)
    state_place = st.container()
    with st.form("password", clear_on_submit=True):
        typed, again = (
            st.text_input(label, type="password", autocomplete="new-password")
            for label in (_("New password"), _("The same again"))
        )
        st.caption(
            _(
                "At least {count} characters. Every other browser is signed out.",
                count=password.SHORTEST,
            )
        )
        if st.form_submit_button(_("Set the password"), type="primary"):
            with shell.errors_shown():
                if typed != again:
                    raise UserError("The two passwords differ.")
                password.set_password(typed)
                passes.revoke_all_but(own_pass())
                st.success(_("The password is set."))
    if password.has_password() and st.button(_("Remove the password")):
        password.remove_password()
        passes.revoke_all_but(own_pass())
        st.rerun()
    state_place.write(
        _("Anyone who knows the password can sign in.")
        if password.has_password()
        else _("There is none, so only the printed link signs a browser in.")
    )
