import json
import re

import pytest

import semparse
from semparse.errors import DataError, SettingsError
from tests.ccg.toy import CITIES, PAIRS, means, trained

NEW = ("count flights from cork to lima", "(count $0 (and (flight $0) (from $0 cork:ci) (to $0 lima:ci)))")


@pytest.fixture(scope="module")
def parser():
    return trained()


@pytest.mark.parametrize("name", ["ubl", "fubl"])
def test_new_combinations_parse(name):
    assert means(trained(model=name), *NEW)


def test_only_fubl_gives_a_word_the_uses_of_others():
    pairs = [*PAIRS, *((f"{city} from", f"(lambda $0 e (from $0 {city}:ci))") for city in CITIES)]
    entries = {}
    for name in ("ubl", "fubl"):
        lexicon = trained(pairs, name).model.lexicon
        entries[name] = len(lexicon.arrays(lexicon.matches(("to",)))[2])
    assert entries["fubl"] > entries["ubl"] > 0


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("$0 e", "$0:e").replace("(and", "(and:<t*,t>"),
        lambda text: text.replace("(", "(_").replace("$", "$v"),
        lambda text: text.replace("$0", "x").replace("$1", "x1").replace("(count", "(tally"),
    ],
)
def test_output_keeps_the_users_spelling(respell):
    parser = trained([(sentence, respell(meaning)) for sentence, meaning in PAIRS])
    assert means(parser, NEW[0], respell(NEW[1]))
    assert parser.parse("trains").meaning == respell("(lambda $0 e (train $0))")


@pytest.mark.parametrize("name", ["ubl", "fubl"])
@pytest.mark.parametrize(
    ("whole", "start", "end"),
    [
        ("{}({})", "start='{}'", "end='{}'"),
        ("({} {})", "(start {})", "(end {})"),
        ("[IN:{} {} ]", "[SL:START {} ]", "[SL:END {} ]"),
    ],
)
def test_variable_free_meanings_in_any_notation(name, whole, start, end):
    separator, pairs = ", " if "=" in start else " ", []
    for first, second in zip(CITIES, CITIES[1:] + CITIES[:1], strict=True):
        for verb in ("fly", "drive"):
            pairs += [
                (f"{verb} from {first}", whole.format(verb, start.format(first))),
                (f"{verb} to {second}", whole.format(verb, end.format(second))),
            ]
            both = start.format(first) + separator + end.format(second)
            pairs.append((f"{verb} from {first} to {second}", whole.format(verb, both)))
    expected = whole.format("drive", start.format("cork") + separator + end.format("pune"))
    assert trained(pairs, name).parse("drive from cork to pune").meaning == expected


def test_a_name_can_stand_for_a_relation_through_a_partial_template():
    pairs = [
        *PAIRS,
        *((f"{city} flights", f"(lambda $0 e (and (flight $0) (hub $0 {city}:ci)))") for city in CITIES[:3]),
    ]
    pairs += [("flights", "(lambda $0 e (flight $0))")]
    assert means(trained(pairs), "cork trains", "(lambda $0 e (and (train $0) (hub $0 cork:ci)))")


def test_coordination_distributes_a_relation():
    pairs = [*PAIRS, ("flights or trains", "(lambda $0 e (or (flight $0) (train $0)))")]
    meaning = "(lambda $0 e (or (to $0 oslo:ci) (to $0 lima:ci)))"
    for coordination in (True, False):
        parser = trained(pairs, coordination=coordination, partial_factoring=False)
        forest = parser.model.forest([parser.tokenizer.sentence("to oslo or lima")])
        assert bool(forest.constrained([parser.language.read(meaning)]).best(1)[0]) == coordination


def test_a_second_pass_skips_words_and_has_a_probability():
    parser = trained(skipping=False)
    sentence = parser.tokenizer.sentence("um flights er from cork")
    assert not parser.model.forest([sentence], training=True).best(1)[0]
    assert means(parser, sentence.text, "(lambda $0 e (and (flight $0) (from $0 cork:ci)))")
    assert 0 < parser.parse(sentence.text).confidence <= 1


def test_induced_types_rule_out_unseen_arguments():
    parser = trained([*PAIRS, ("on monday", "(lambda $0 e (day $0 monday:da))")])
    assert not any("(to $0 monday" in found.meaning for found in parser.nbest("flights to monday", 30))


def test_an_unknown_inflection_is_read_as_a_known_word(parser):
    assert means(parser, "train to oslo", "(lambda $0 e (and (train $0) (to $0 oslo:ci)))")


def test_a_sentence_with_no_known_word_has_no_parse(parser):
    assert parser.parse("order me a pizza") is None


def test_the_longest_sentence_parses(parser):
    assert "(flight $0)" in parser.parse("show flights from oslo to lima " * 16).meaning


def test_a_saved_lambda_model_is_the_same(parser, tmp_path):
    parser.save(tmp_path)
    loaded = semparse.load(tmp_path)
    assert json.dumps(loaded.model.state()) == json.dumps(parser.model.state())
    first, second = (each.parse(NEW[0]) for each in (parser, loaded))
    assert (first.meaning, first.score, first.derivation) == (second.meaning, second.score, second.derivation)


@pytest.mark.parametrize(
    ("changes", "named"), [({"rates": {"colour": 1.0}}, "colour"), ({"induction.width": 0}, "width")]
)
def test_bad_settings_are_named(changes, named):
    with pytest.raises(SettingsError, match=re.escape(named)):
        trained(**changes)


def test_a_name_larger_than_any_parse_is_refused_with_its_list():
    parser, huge = trained(), f"(and {' '.join(f'(to a b{index})' for index in range(40))})"
    with pytest.raises(DataError, match="everywhere"):
        parser.add_entities({"sin city": "vegas:ci", "everywhere": huge})
    assert "vegas" not in parser.parse("flights from sin city").meaning
