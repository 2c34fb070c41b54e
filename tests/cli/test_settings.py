import pytest


def test_help_loads_no_heavy_library(vistapulse, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = {line.rpartition("|")[2].strip() for line in vistapulse("--help").stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "sqlalchemy", "streamlit"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("VISTAPULSE_ICE_SERVERS", "turn:secret"),
        ("VISTAPULSE_ICE_SERVERS", '[{"urls": "http://a", "credential": "secret"}]'),
        ("VISTAPULSE_ICE_SERVERS", '[{"urls": "turn:127.0.0.1", "credential": "secret"}]'),
        ("VISTAPULSE_MAX_SESSIONS", "secret"),
    ],
)
def test_an_unusable_setting_is_named_without_its_value(vistapulse, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    done = vistapulse("report", check=False)
    assert (done.returncode, done.stderr.strip()) == (1, f"{name} cannot be used as it is set.")
