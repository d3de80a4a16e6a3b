import json
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from semparse.data.tokens import Tokenizer
from semparse.parser.explaining.drawing import Drawing
from semparse.scoring.forest import Step


def draw(text, root):
    return Drawing.of(root, Tokenizer().sentence(text))


def test_words_are_as_typed_and_wide_ones_line_up():
    drawing = draw("Où est 北京?", Step("where", 0, 4, (Step("京", 2, 4),)))
    assert drawing.text(80).splitlines() == [
        "┌── where ──┐",
        "       ┌ 京 ┐",
        "Où est 北 京",
    ]


def test_steps_without_words_get_columns_and_skipped_words_stay():
    drawing = draw("well go on", Step("f", 1, 2, (Step("a", 2, 2), Step("b", 2, 2))))
    assert drawing == (["well", "go", "∅", "∅", "on"], [[("f", 1, 4)], [("a", 2, 3), ("b", 3, 4)]])
    assert Drawing.from_json(json.loads(json.dumps(drawing))) == drawing


@pytest.mark.parametrize("width", [30, 80, 200])
def test_long_labels_and_sentences_fit_the_terminal_and_lose_nothing(width):
    leaves = tuple(Step("语x" * 20, start, start + 1) for start in range(30))
    text = draw(
        " ".join(f"w{chr(97 + index % 20)}" for index in range(30)), Step("root", 0, 30, leaves)
    ).text(width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert (text.count("语"), text.count("x"), text.count("w")) == (600, 600, 30)


def test_users_text_stays_text():
    label = "<b>&\x1b[2J"
    drawing = draw("a < b", Step(label, 0, 3, (Step("'<'", 1, 2),)))
    assert "\x1b" not in drawing.text(80)
    rows = ElementTree.fromstring(drawing.html().replace("\x1b", "")).iter("tr")
    assert [[(cell.text, cell.get("colspan")) for cell in row] for row in rows] == [
        [("<b>&[2J", "3")],
        [(None, "1"), ("'<'", "1")],
        [("a", None), ("<", None), ("b", None)],
    ]
