"""Geo880: 880 questions about US geography, and the published ways to split them."""

import io
import json
import random
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence

from semparse.data.corpus import Corpus, Example, Split
from semparse.data.public import funql, ubl
from semparse.data.public.download import PublicFiles

LANGUAGES = {
    "funql": ("en", "de", "el", "th", "zh", "id", "sv", "fa", "pinyin"),
    "lambda": ("en", "pinyin"),
    "funql_sexp": ("en", "pinyin"),
}
_COMPOSITIONAL = {
    **{kind: ("nqg", f"{kind}_1") for kind in ("template", "length", "tmcd")},
    **{f"csl_{kind}_{run}": ("csl", f"{kind}_{run}") for kind in ("template", "tmcd") for run in (1, 2, 3)},
    "csl_length": ("csl", "length"),
}
SPLITS = ("standard", "cv10", "tune", *_COMPOSITIONAL, *(f"{split}_tune" for split in _COMPOSITIONAL))

_UBL_FILES = {
    "lambda": ("geosents600-typed.ccg.dev", "geosents280-typed.ccg.test"),
    "funql_sexp": ("geo880-funql.train", "geo880-funql.test"),
}
_HELD_OUT_SHARE = 0.25

IdSplit = tuple[list[int], list[int]]


def load(files: PublicFiles, form: str, lang: str, split: str) -> Corpus:
    folds = _id_splits(files, split)
    if form == "funql":
        examples = funql.geo880_examples(files, lang)
        splits = [Split(*([examples[number] for number in part] for part in fold)) for fold in folds]
        return Corpus(splits, funql.domain(files, lang))
    numbered = _ubl_examples(files, form, lang)
    splits = [Split(*(_in_file_order(numbered, part) for part in fold)) for fold in folds]
    return Corpus(splits, ubl.domain(files, "geo880", form, lang))


def _ubl_examples(files: PublicFiles, form: str, lang: str) -> list[tuple[int, Example]]:
    """Number UBL's examples. Each file joins only its own side of the standard split, so keeps its side."""
    english = funql.geo880_sentences(files, "en")
    numbered: list[tuple[int, Example]] = []
    for name, part in zip(_UBL_FILES[form], _id_splits(files, "standard")[0], strict=True):
        examples = ubl.read_examples(files, f"{ubl.folder('geo880', form)}/data/{name}")
        numbered += zip(
            ubl.join(examples, {number: english[number] for number in part}), examples, strict=True
        )
    if lang == "en":
        return numbered
    translations = funql.geo880_sentences(files, lang)
    return [(number, example._replace(sentence=translations[number])) for number, example in numbered]


def _in_file_order(numbered: Sequence[tuple[int, Example]], ids: Sequence[int]) -> list[Example]:
    wanted = set(ids)
    return [example for number, example in numbered if number in wanted]


def _id_splits(files: PublicFiles, split: str) -> list[IdSplit]:
    if split == "standard":
        folder = "hybrid-tree/data/geoquery-2012-08-27/splits/split-880/run-0/fold-0"
        train, test = (funql.read_ids(files.text(f"{folder}/{part}")) for part in ("train-N600", "test"))
        return [(train, test)]
    if split == "cv10":
        return funql.ten_folds(files, 880)
    if split == "tune":
        return _tuning_folds(files)
    project, name = _COMPOSITIONAL[split.removesuffix("_tune")]
    parts = json.loads(files.text(f"google/language/compgen/{project}/tasks/geoquery/splits/{name}.json"))
    if not split.endswith("_tune"):
        return [(parts["train"], parts["test"])]
    # Always from the English FunQL, so that every language and form holds out the same questions.
    english = funql.geo880_examples(files, "en")
    train_examples = {number: english[number] for number in parts["train"]}
    held_out = _longest(train_examples) if "length" in split else _whole_templates(train_examples)
    return [([number for number in train_examples if number not in held_out], sorted(held_out))]


def _tuning_folds(files: PublicFiles) -> list[IdSplit]:
    with zipfile.ZipFile(io.BytesIO(files.content("smt/data/geo/folds600/geo600cv-ids.zip"))) as archive:
        ids = {name: funql.read_ids(archive.read(name).decode()) for name in archive.namelist()}
    return [(ids[f"fold-{fold}-train.ids"], ids[f"fold-{fold}-test.ids"]) for fold in range(10)]


def _longest(examples: dict[int, Example]) -> set[int]:
    """The longest sentences: the published length splits also measure the sentence, not the meaning."""
    by_length = sorted(examples, key=lambda number: -len(examples[number].sentence.split()))
    return set(by_length[: round(_HELD_OUT_SHARE * len(examples))])


def _whole_templates(examples: dict[int, Example]) -> set[int]:
    """Random whole templates, such that every function stays in training (Shaw et al. 2021)."""
    groups = defaultdict(list)
    for number, example in examples.items():
        groups[re.sub(r"'.*?'", "''", example.meaning)].append(number)
    functions = {template: set(re.findall(r"\w+(?=\()", template)) for template in groups}
    held_out: set[int] = set()
    for template in random.Random(0).sample(sorted(groups), len(groups)):
        if len(held_out) >= _HELD_OUT_SHARE * len(examples):
            break
        elsewhere = {name for other, names in functions.items() if other != template for name in names}
        if functions[template] <= elsewhere:
            held_out.update(groups[template])
            del functions[template]
    return held_out
