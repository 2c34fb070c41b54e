from core.labels import LABELS
from core.language import speaking, translate
from core.monitor.drawing import _tag


def test_every_chinese_label_is_drawn_in_its_own_characters():
    with speaking("zh"):
        tags = {_tag(translate(label), (0, 0, 0)).tobytes() for label in LABELS}
    assert len(tags) == len(LABELS)
