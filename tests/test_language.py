import pickle
import string
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from core.errors import UserError
from core.language import CATALOGUES, language, set_language, speaking

ROOT = Path(__file__).parents[1]


def texts_in_code():
    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("core/**/*.py")]
    keywords = dict.fromkeys(["_", "N_", "UserError"])
    return {
        found[1] for path in files for found in extract_from_file("python", path, keywords=keywords)
    }


def translations():
    for path in (CATALOGUES / "zh").glob("*.po"):
        with path.open("rb") as file:
            yield from ((entry.id, entry.string) for entry in read_po(file) if entry.id)


def fields(text):
    return {part[1:3] for part in string.Formatter().parse(text) if part[1]}


def test_every_text_has_one_translation_and_none_is_left_over():
    translated = [english for english, chinese in translations() if chinese]
    texts = texts_in_code()
    assert sorted(texts - set(translated)) == []
    assert sorted(set(translated) - texts) == []
    assert sorted({text for text in translated if translated.count(text) > 1}) == []


def test_translations_keep_their_fields():
    assert [pair for pair in translations() if fields(pair[0]) != fields(pair[1])] == []


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("zh-CN", "zh"),
        ("zh_TW.UTF-8", "zh"),
        ("Chinese (Simplified)_China", "zh"),
        ("fr", "en"),
        (None, "en"),
    ],
)
def test_language_follows_the_tag(tag, expected):
    set_language(tag)
    assert language() == expected


def test_an_error_from_another_process_is_shown_in_the_readers_language():
    error = pickle.loads(pickle.dumps(UserError("{file} is empty.", file="{a}.mp4")))
    assert str(error) == "{a}.mp4 is empty."
    with speaking("zh"):
        assert str(error) == "{a}.mp4 是空文件。"
