import json
import tracemalloc

import pytest
import torch

import semparse
from tests.ccg.toy import PAIRS, means, trained

FLIGHTS = PAIRS + [
    (f"flights on {day}", f"(lambda $0 e (and (flight $0) (day $0 {day}:dn)))") for day in (3, 14, 20)
]
CALLS = [
    *((f"weather in {city}", f"weather('{city}')") for city in ("Oslo", "New York", "Lima", "Cape Town")),
    *(
        (f"play {song}", f"play({song.lower().replace(' ', '_')})")
        for song in ("Hey Jude", "help", "blue moon")
    ),
    *((f"set volume {level}", f"volume(level={level})") for level in (2, 5, 7)),
    *((f"paint it {colour}", f"paint({colour})") for colour in ("red", "green")),
]
NEW = {
    "flights from reno to santa fe": "(lambda $0 e (and (flight $0) (from $0 reno:ci) (to $0 santa_fe:ci)))",
    "flights from Reno to oslo": "(lambda $0 e (and (flight $0) (from $0 reno:ci) (to $0 oslo:ci)))",
    "flights on 27": "(lambda $0 e (and (flight $0) (day $0 27:dn)))",
    "please show flights to oslo": "(lambda $0 e (and (flight $0) (to $0 oslo:ci)))",
}


@pytest.fixture(scope="module", params=["ubl", "fubl"])
def flights(request):
    return trained(FLIGHTS, request.param)


@pytest.fixture(scope="module", params=["ubl", "fubl"])
def calls(request):
    return trained(CALLS, request.param)


@pytest.mark.parametrize("sentence", NEW)
def test_lambda_forms_copy(flights, sentence):
    assert means(flights, sentence, NEW[sentence])


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("weather in Salt Lake City", "weather('Salt Lake City')"),
        ("play Yellow Submarine", "play(yellow_submarine)"),
        ("set volume 11", "volume(level=11)"),
    ],
)
def test_calls_copy_in_each_places_spelling(calls, sentence, meaning):
    parse = calls.parse(sentence)
    assert parse.meaning == meaning
    assert parse.confidence > 0.2


def test_two_values_do_not_open_a_place(calls):
    sentence = calls.tokenizer.sentence("paint in mauve")
    assert not any("paint(mauve" in each.meaning.lower() for each in calls.nbest(sentence.text, 30))
    assert not calls.model.forest([sentence]).constrained([calls.language.read("paint(Mauve)")]).best(1)[0]


@pytest.mark.parametrize("text", ["play a) stop(b", "weather in x'), stop('y", "play a=[b]"])
def test_copied_text_stays_one_constant(calls, text):
    parse = calls.parse(text)
    assert calls.language.read(parse.meaning) == parse.tree
    assert len(list(parse.tree.nodes())) == 2


def test_copies_can_be_constrained_in_a_batch_and_change_nothing(flights):
    model, before = flights.model, json.dumps(flights.model.state())
    sentences = [flights.tokenizer.sentence(text) for text in NEW]
    meanings = [flights.language.read(meaning) for meaning in NEW.values()]
    forest = model.forest(sentences)
    together = forest.constrained(meanings).log_partition()
    assert together.isfinite().all()
    assert (together <= forest.log_partition() + 1e-3).all()
    for sentence, meaning, total in zip(sentences, meanings, together.tolist(), strict=True):
        alone = model.forest([sentence]).constrained([meaning]).log_partition()
        assert alone.item() == pytest.approx(total, abs=1e-3)
    assert json.dumps(model.state()) == before


def test_a_saved_model_copies(calls, tmp_path):
    calls.save(tmp_path)
    assert semparse.load(tmp_path).parse("weather in Reno").meaning == "weather('Reno')"


def test_turning_it_off_changes_parsing_alone(flights):
    plain = trained(FLIGHTS, flights.model.settings.name, copying=False)
    assert torch.equal(plain.model.head.weight, flights.model.head.weight)
    assert "27" not in plain.parse("flights on 27").meaning


def test_every_value_of_a_sentence_keeps_its_own_label(flights):
    sentence = flights.tokenizer.sentence(" ".join(["on", *map(str, range(100, 199))]))
    reading = flights.model.words.read(sentence.tokens, flights.model.lexicon)
    reading, codec, _ = flights.model.copier.offer(sentence, reading, flights.model.words)
    assert [codec.blanks[copy.constant] for copy in reading.copies] == [
        f"{day}:dn" for day in range(100, 199)
    ]


def test_kept_parses_keep_their_own_values_after_names_are_added():
    parser = trained(FLIGHTS)
    reno = parser.parse("flights from reno")
    parser.add_entities({"sin city": "vegas:ci"})
    later = parser.parse("flights from waco to sin city")
    assert "waco:ci" in later.meaning and "vegas:ci" in later.meaning
    assert "reno:ci" in reno.derivation.label


def test_copying_takes_no_more_memory_with_many_names():
    parser = trained(FLIGHTS)

    def peak():
        parser.parse("flights from reno on 27")
        tracemalloc.start()
        try:
            parser.parse("flights from waco on 28")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    before = peak()
    parser.add_entities({f"town {number}": f"town{number}:ci" for number in range(3000)})
    assert peak() < 1.2 * before
