import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.access import keys, passes, password
from core.errors import UserError

RIGHT = "correct horse 1"


def outcome(attempts, typed):
    try:
        attempts.check(typed)
    except UserError as error:
        return error.values.get("seconds", "wrong")
    return "right"


def test_neither_the_password_nor_a_pass_can_be_read_from_the_data_folder(home):
    password.set_password(RIGHT)
    first = (home / "access/password").read_text()
    password.set_password(RIGHT)
    token = passes.issue_pass(1)
    kept = "".join(path.name + path.read_text() for path in (home / "access").iterdir())
    assert not any(secret in kept for secret in (RIGHT, token, first))
    assert sys.platform == "win32" or not (home / "access").stat().st_mode & 0o077


@pytest.mark.parametrize("typed", ["", RIGHT])
def test_with_no_password_set_nothing_signs_in(typed):
    assert outcome(password.Attempts(), typed) == "wrong"
    assert keys.redeem(typed) == 0
    assert not passes.is_valid(typed)


def test_a_short_password_is_refused_and_the_old_one_stays():
    password.set_password(RIGHT)
    with pytest.raises(UserError, match="at least 10"):
        password.set_password("short      ")
    assert outcome(password.Attempts(), RIGHT.replace("1", "１")) == "right"


def test_waits_double_up_to_a_minute_and_hold_back_the_right_password_too():
    password.set_password(RIGHT)
    now, waits = [0.0], []
    attempts = password.Attempts(lambda: now[0])
    assert [outcome(attempts, "guess") for _ in range(2)] == ["wrong"] * 2
    for _ in range(7):
        assert outcome(attempts, "guess") == "wrong"
        waits.append(outcome(attempts, RIGHT))
        now[0] += waits[-1]
    assert waits == [2, 4, 8, 16, 32, 60, 60]
    assert [outcome(attempts, typed) for typed in (RIGHT, "a", RIGHT)] == [
        "right",
        "wrong",
        "right",
    ]


def test_guesses_sent_at_once_are_slowed_like_any_others():
    password.set_password(RIGHT)
    attempts = password.Attempts(lambda: 0)
    with ThreadPoolExecutor(10) as pool:
        outcomes = list(pool.map(lambda _: outcome(attempts, "guess"), range(10)))
    assert outcomes.count("wrong") == password.FREE_TRIES


def test_a_pass_ends_when_revoked_or_out_of_date(monkeypatch):
    kept, dropped, other = (passes.issue_pass(1) for _ in range(3))
    passes.revoke(dropped)
    assert list(map(passes.is_valid, (kept, dropped, other))) == [True, False, True]
    passes.revoke_all_but(kept)
    assert list(map(passes.is_valid, (kept, other))) == [True, False]
    tomorrow = time.time() + passes.DAY_S + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert not passes.is_valid(kept)


def test_the_key_lasts_and_a_ticket_works_once_and_briefly(monkeypatch):
    key, ticket = keys.site_key(), keys.issue_ticket(7)
    assert key == keys.site_key()
    tried = [key, key, ticket, ticket, key[:-1], "钥匙"]
    assert list(map(keys.redeem, tried)) == [400, 400, 7, 0, 0, 0]
    monkeypatch.setattr(keys, "TICKET_S", -1)
    assert keys.redeem(keys.issue_ticket(7)) == 0


def test_a_data_folder_that_cannot_be_written_is_explained(home):
    home.write_text("a file in the folder's place")
    with pytest.raises(UserError, match="could not be saved"):
        keys.site_key()
