import re
from collections import Counter

import pytest

from semparse.data.corpus import Entity
from semparse.data.public import CATALOGUE, load_public
from semparse.data.public.pinyin import to_pinyin
from semparse.errors import SettingsError
from semparse.meaning.language import Language
from semparse.meaning.tree import HOLE, Production, Tree

VARIANTS = [
    (name, form, lang)
    for name, entry in CATALOGUE.items()
    for form, languages in entry.languages.items()
    for lang in languages
]
SIZES = {
    "geo880": (600, 280),
    "geo250": (225, 25),
    ("geo880", "funql_sexp"): (601, 280),
    ("atis", "funql"): (4465, 448),
    ("atis", "lambda"): (4473, 448),
    ("atis", "lambda_masked"): (4434, 448),
}


def origins(examples):
    return {example.origin for example in examples}


def templates(examples):
    return {re.sub(r"'.*?'", "", example.meaning) for example in examples}


@pytest.mark.parametrize(("name", "form", "lang"), VARIANTS)
def test_every_variant_has_its_size_and_reads(public_data, name, form, lang):
    corpus = load_public(name, form=form, lang=lang)
    train, test = corpus.splits[0]
    assert (len(train), len(test)) == SIZES.get((name, form), SIZES.get(name))
    assert len(corpus.splits) == (10 if name == "geo250" else 1)
    assert corpus.checksums
    assert (corpus.domain.executor == "geoquery") == (name != "atis" and form == "funql")
    entities = corpus.domain.entities
    assert len(set(entities)) == len(entities)
    language = Language("call" if form == "funql" else "sexp")
    for text in {example.meaning for example in [*train, *test]} | {entity.constant for entity in entities}:
        language.read(text)
    texts = [example.sentence for example in [*train, *test]] + [entity.name for entity in entities]
    assert all(texts)
    assert lang != "pinyin" or not re.search("[\u4e00-\u9fff]", "".join(texts))


@pytest.mark.parametrize("split", CATALOGUE["geo880"].splits)
def test_splits_keep_their_parts_apart(public_data, split):
    for train, test in load_public("geo880", split=split).splits:
        assert train and test
        assert not origins(train) & origins(test)
        assert "template" not in split or not templates(train) & templates(test)


@pytest.mark.parametrize("form", ["funql", "lambda", "funql_sexp"])
def test_tuning_folds_partition_the_training_set(public_data, form):
    folds = load_public("geo880", form=form, split="tune").splits
    training = Counter(load_public("geo880", form=form).splits[0].train)
    assert Counter(example for fold in folds for example in fold.test) == training
    assert all(Counter([*fold.train, *fold.test]) == training for fold in folds)
    assert form == "funql_sexp" or [len(fold.test) for fold in folds] == [60] * 10


@pytest.mark.parametrize("split", [split for split in CATALOGUE["geo880"].splits if "_tune" in split])
def test_compositional_tuning_mimics_its_split_inside_training(public_data, split):
    train, held_out = load_public("geo880", split=split).splits[0]
    parent = load_public("geo880", split=split.removesuffix("_tune")).splits[0]
    assert origins([*train, *held_out]) == origins(parent.train)
    if "length" in split:
        kept, longest = ([len(example.sentence.split()) for example in part] for part in (train, held_out))
        assert max(kept) <= min(longest)
    else:
        assert not templates(train) & templates(held_out)
        kept, unseen = (set(re.findall(r"\w+\(", " ".join(templates(part)))) for part in (train, held_out))
        assert unseen <= kept


def test_productions_are_typed_and_leave_names_out(public_data):
    train = load_public("geo880").splits[0].train
    example = next(example for example in train if example.origin == "geo880, id 0")
    assert example.meaning == "answer(city(loc_2(stateid('virginia'))))"
    assert example.productions[2:] == (
        Production("City", Tree("loc_2", (HOLE,)), ("State",)),
        Production("State", Tree("stateid", (HOLE,)), ("StateName",)),
    )


def test_names_start_with_the_language_and_cover_the_database(public_data):
    entities = load_public("geo880", lang="zh").domain.entities
    assert entities[0] == Entity("弗吉尼亚", "'virginia'", "StateName")
    assert {Entity("海平面", "0", "Num"), Entity("akron", "'akron'", "CityName")} <= set(entities)


def test_seed_lexicons(public_data):
    domain = load_public("geo880", form="lambda").domain
    assert Entity("new york", "new_york:s") in domain.entities
    assert "(c lo)" in domain.types and "next_to:t" in domain.signatures
    assert Entity("denver", "denver:_ci") in load_public("atis", form="lambda").domain.entities
    assert Entity("ci1", "ci1", "ci") in load_public("atis", form="lambda_masked").domain.entities


@pytest.mark.parametrize("name", ["geo880", "geo250"])
def test_pinyin_sentences_name_the_states_of_their_lambda_forms(public_data, name):
    corpus = load_public(name, form="lambda", lang="pinyin")
    states = [entity for entity in corpus.domain.entities if entity.constant.endswith(":s")]
    assert len(states) > 50
    for example in corpus.splits[0].train:
        named = {state.constant for state in states if state.name in example.sentence}
        assert set(re.findall(r"\w+:s\b", example.meaning)) <= named


def test_pinyin_has_one_token_a_word():
    assert to_pinyin("最长 的 河流 有 多长 ci0") == "zuichang de heliu you duochang ci0"


def test_folds_are_selected(public_data):
    every = load_public("geo880", split="cv10").splits
    assert load_public("geo880", split="cv10", folds=[7, 2]).splits == [every[7], every[2]]
    for folds in ([10], [-1], [], [1, 1]):
        with pytest.raises(SettingsError, match="fold"):
            load_public("geo880", split="cv10", folds=folds)


@pytest.mark.parametrize(
    ("name", "settings", "valid"),
    [
        ("geo", {}, "geo880, geo250, atis"),
        ("geo880", {"form": "sql"}, "funql, lambda"),
        ("geo880", {"form": "lambda", "lang": "de"}, "en, pinyin"),
        ("atis", {"split": "cv10"}, "standard, tune"),
    ],
)
def test_unknown_settings_name_the_valid_values(name, settings, valid):
    with pytest.raises(SettingsError, match=valid):
        load_public(name, **settings)
