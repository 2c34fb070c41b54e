import pandas as pd
import pytest

from core.errors import UserError
from core.expression.fer import VOTES_FILE, load_fer

VOTES = "neutral happiness surprise sadness anger disgust fear contempt unknown NF"


def test_votes_replace_labels_and_ties_stay_out_of_the_test(small_fer):
    votes = pd.DataFrame(1, range(54), VOTES.split()).assign(happiness=6, neutral=5)
    votes.loc[[0, 53], "neutral"] = 6
    votes.loc[[1, 52], "NF"] = 9
    votes.to_csv(small_fer.with_name(VOTES_FILE))
    data = load_fer(small_fer.parent)
    assert (len(data.training), len(data.validation), len(data.test)) == (35, 9, 7)
    assert data.test.shares[0] * 16 == pytest.approx([1, 1, 1, 6, 1, 1, 5])


def test_copies_of_validation_and_test_faces_are_not_trained_on(small_fer):
    table = pd.read_csv(small_fer)
    table.loc[[0, 1], "pixels"] = table.pixels[[40, 50]].to_numpy()
    table.to_csv(small_fer)
    assert len(load_fer(small_fer).training) == 34
    assert len(load_fer(small_fer, as_published=True).training) == 36


def test_the_file_as_excel_saves_it_gives_the_same_faces(small_fer):
    clean = load_fer(small_fer).digest
    text = small_fer.read_text().replace("emotion,pixels,Usage", "Emotion, Pixels, usage")
    small_fer.write_text(
        text.replace("Training\n", "training\n,,\n\n", 1), "utf-8-sig", newline="\r\n"
    )
    assert load_fer(small_fer).digest == clean
    small_fer.write_text("FER2013\n\n" + text.replace(",", ";"))
    assert load_fer(small_fer).digest == clean


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda t: t.drop(columns="pixels"), "lacks the columns pixels"),
        (lambda t: t.replace({"emotion": {6: 7}}), "line 8: emotion has a value"),
        (lambda t: t.replace(t.pixels[3], "300 " * 2304), "line 5: this is not a 48 x 48"),
        (lambda t: t.replace(t.pixels[3], "1 2 x"), "line 5: this is not a 48 x 48"),
        (lambda t: t[t.Usage != "PublicTest"], 'too few "angry"'),
        (lambda t: t[:0], 'too few "angry"'),
        (lambda t: t[t.emotion != 1], 'too few "disgust" faces'),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(small_fer, damage, message):
    damage(pd.read_csv(small_fer)).to_csv(small_fer)
    with pytest.raises(UserError, match=rf"fer2013\.csv.*{message}"):
        load_fer(small_fer).check_trainable()
