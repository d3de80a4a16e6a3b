import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semparse.data.corpus import Entity
from semparse.data.files import read_entities, read_examples, read_predictions
from semparse.errors import DataError

HEADER = ("sentence", "meaning")
PAIRS = [
    ("what's up, doc?", "f(a, 'b c')"),
    ('"hi"; to Zoë', 'say("hi", to="Zoë")'),
    ("rivers", "river(all)"),
]
OBJECTS = [dict(zip(HEADER, pair, strict=True)) for pair in PAIRS]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def typed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def save(text, name="data.txt"):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return folder / name

    return save


FORMS = {
    "csv": table([HEADER, *PAIRS]),
    "csv without header": table(PAIRS),
    "bom": "\ufeff" + table([HEADER, *PAIRS]),
    "carriage returns": table([HEADER, *PAIRS], lineterminator="\r"),
    "semicolons": table([HEADER, *PAIRS], delimiter=";"),
    "semicolons without header": table(PAIRS, delimiter=";"),
    "other columns": table([("id", " Meaning", "SENTENCE", "note")] + [(1, m, s, "a, b") for s, m in PAIRS]),
    "meaning first without header": typed(pair[::-1] for pair in PAIRS),
    "blank rows": table([HEADER, (), PAIRS[0], ("", ""), *PAIRS[1:], ()]),
    "empty margins": table([("", *pair, "") for pair in PAIRS]),
    "title": table([("My examples", ""), (), HEADER, *PAIRS]),
    "joined files": table([HEADER, PAIRS[0], HEADER, *PAIRS[1:]]),
    "joined files with marks": "\ufeff" + table([HEADER, PAIRS[0]]) + "\ufeff" + table([HEADER, *PAIRS[1:]]),
    "joined files in two orders": table([HEADER, PAIRS[0], *(row[::-1] for row in (HEADER, *PAIRS[1:]))]),
    "typed tsv": typed([HEADER, *PAIRS]),
    "typed tsv without header": typed(PAIRS),
    "spreadsheet tsv": table([HEADER, *PAIRS], delimiter="\t"),
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "json lines of pairs": "\n".join(map(json.dumps, PAIRS)),
    "json array": json.dumps(OBJECTS, indent=2),
    "json pairs": json.dumps(PAIRS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_examples(saved, form):
    path = saved(FORMS[form], "data.jsonl" if form == "json lines of pairs" else "data.txt")
    assert [example[:2] for example in read_examples(path)] == PAIRS


cells = st.text("ab ,;'\"()\n", min_size=1, max_size=8).map(lambda text: f"x{text}x")


@given(
    st.lists(st.tuples(cells, cells.map(lambda text: f"f({json.dumps(text)}, 'y')")), min_size=1, max_size=4),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_spreadsheet_writes_reads_back(saved, pairs, delimiter, quoting):
    path = saved(table([HEADER, *pairs], delimiter=delimiter, quoting=quoting))
    assert [example[:2] for example in read_examples(path)] == pairs


@pytest.mark.parametrize(
    "pairs",
    [
        [("the city", '"boston"'), ("the other city", '"portland, maine"')],
        [('"open quote', "f(a)"), ('five inches 5"', "f(b)")],
        [("an empty one", 'f("")')],
    ],
)
def test_typed_tsv_quotes_stay_literal(saved, pairs):
    assert [example[:2] for example in read_examples(saved(typed([HEADER, *pairs])))] == pairs


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('Title\r\n\r\nsentence,meaning\r\na,"f(\r\nx)"\r\n\r\nb,g(y)\r\n', [4, 7]),
        ("a\u2028b\tf(x)\n\nc\tg(y)", [1, 3]),
        (json.dumps(OBJECTS[:2], indent=1), [2, 6]),
        (FORMS["json lines"], [1, 3, 5]),
    ],
)
def test_origins_are_physical_lines(saved, text, lines):
    path = saved(text)
    assert [example.origin for example in read_examples(path)] == [f"{path}, line {line}" for line in lines]


def test_a_skipped_title_is_reported(saved, caplog):
    read_examples(saved(FORMS["title"]))
    assert "line 1: skipped" in caplog.text and "My examples" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,meaning\nhello,f(a, b)\n", "line 2: .*double quotes"),
        ("sentence,meaning,note\nhello,f(a, b)\n", "line 2: .*double quotes"),
        ("sentence,meaning,note\nhello,'a, b'\n", "line 2: .*double quotes"),
        ("sentence,meaning,\nhello, you,f(a)\n", "line 2: .*double quotes"),
        ("f(a, b)\ng(c, d)\n", "line 1: .*double quotes"),
        ("a\tf(x)\nb\tg(y)\tz\n", "line 2: too many cells"),
        ("a\tf(x)\nb g(y)\n", "line 2: expected a sentence and a meaning"),
        ('sentence,meaning\n"open,f(a)\nb,g(b)\n', "line 2: .*double quote"),
        ("sentence,meaning\nhello,\n", "line 2: the meaning is empty$"),
        ("Title,\nhello,f(a)\n", "line 1: the meaning is empty .*title"),
        ("question,logical form\nhello,f(a)\n", "line 1: .*looks like a header"),
        ("sentence,query\nhello,f(a)\n", "line 1: there is no meaning"),
        ("sentence,meaning,Meaning\na,b,c\n", "meaning appears twice"),
        ("sentence,meaning\n", "no rows"),
        ("", "no rows"),
        ('{"sentence": "a", "meaning": "b"}\n{"sentence": "a",}', "line 2, column .*bad JSON"),
        ('{"sentence": "a", "meaning": ["b"]}', "line 1: the meaning must be a string"),
        ('{"sentence": "\\ud800", "meaning": "b"}', "line 1: the sentence must be a string"),
        ('{"sentence": "a", "meaning": "b", "meaning": "c"}', "meaning appears twice"),
        pytest.param('{"sentence": ' + "[" * 100_000, "nests too deeply", id="deep"),
        ("a\tf(x)\ncafé\tg(y)".encode("latin-1"), "line 2: this is not UTF-8"),
        ("a\tf(x)".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_bad_files_name_the_cause(saved, text, message):
    with pytest.raises(DataError, match=message):
        read_examples(saved(text))


def test_a_missing_file(tmp_path):
    with pytest.raises(DataError, match=r"cannot read .*absent\.csv"):
        read_examples(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Type,Constant,Name\ncity,'new york',New York\n,007,Bond\n",
        "New York,'new york',city\nBond,007\n",
        """[{"name": "New York", "constant": "'new york'", "type": "city"}, ["Bond", "007"]]""",
    ],
)
def test_entities(saved, text):
    assert read_entities(saved(text)) == [Entity("New York", "'new york'", "city"), Entity("Bond", "007")]


def test_a_header_with_other_names_is_not_taken_for_an_entity(saved):
    with pytest.raises(DataError, match="line 1: there is no name"):
        read_entities(saved("phrase,value,type\nMars,mars,planet\n"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out.txt", "\nf(a, b)\n\n"),
        ("out.txt", "meaning\r\n\r\nf(a, b)\r\n \r\n"),
        ("out.jsonl", '{"meaning": null}\n{"gold": "g", "meaning": "f(a, b)"}\n{"meaning": ""}\n'),
        ("out.tsv", "one\t\ntwo\tf(a, b)\nthree\t\n"),
        ("out.csv", 'sentence,meaning\none,\ntwo,"f(a, b)"\nthree,\n'),
    ],
)
def test_predictions_keep_their_places(saved, name, text):
    assert read_predictions(saved(text, name)) == [None, "f(a, b)", None]


def test_spaces_for_tabs_are_named(tmp_path):
    (path := tmp_path / "examples.tsv").write_text("play it    play(it, loud)\nstop    stop()\n")
    with pytest.raises(DataError, match="has no tabs"):
        read_examples(path)
