"""ATIS: questions about flights, with real names (Guo et al. 2020) or placeholders (Susanto & Lu 2017)."""

import io
import re
import tarfile
from collections.abc import Sequence

from semparse.data.corpus import Corpus, Domain, Entity, Example, Split
from semparse.data.public.download import PublicFiles
from semparse.data.public.pinyin import to_pinyin
from semparse.data.public.ubl import read_seeds

LANGUAGES = {"funql": ("en",), "lambda": ("en",), "lambda_masked": ("en", "zh", "id", "pinyin")}
SPLITS = ("standard", "tune")

_UNIMER = "unimer/data/atis"
_PLACEHOLDER = re.compile(r"(?<!\S)([a-z]{2})(\d)(?!\S)")


def load(files: PublicFiles, form: str, lang: str, split: str) -> Corpus:
    parts = ("train", "dev" if split == "tune" else "test")
    if form == "lambda_masked":
        train, test = (_masked_examples(files, lang, part) for part in parts)
        return Corpus([Split(train, test)], Domain(_placeholders(train)))
    names = [f"{_UNIMER}/atis_{form}_{part}.tsv" for part in parts]
    splits = [Split(*(_read_tsv(files.text(name), name) for name in names))]
    if form == "funql":
        return Corpus(splits, Domain(unordered=("intersection", "or")))
    seeds = read_seeds(files.text(f"{_UNIMER}/db/lexicon.txt"))
    return Corpus(splits, Domain([Entity(seed.name, seed.constant.replace(":", ":_")) for seed in seeds]))


def _read_tsv(text: str, name: str) -> list[Example]:
    rows = [line.split("\t") for line in text.splitlines()]
    return [
        Example(sentence.strip(), meaning.strip(), f"{name}, line {number}")
        for number, (sentence, meaning) in enumerate(rows, 1)
    ]


def _masked_examples(files: PublicFiles, lang: str, part: str) -> list[Example]:
    name = f"seq2tree-multi/atis/data/multi/{'zh' if lang == 'pinyin' else lang}/{part}.txt"
    with tarfile.open(fileobj=io.BytesIO(files.content("statnlp/dataset/multilingual_atis.tgz"))) as archive:
        member = archive.extractfile(name)
        assert member is not None
        examples = _read_tsv(member.read().decode(), name)
    return [
        Example(
            to_pinyin(sentence) if lang == "pinyin" else sentence,
            f"( {meaning} )" if " " in meaning else meaning,  # the archive leaves the outer brackets off
            origin,
        )
        for sentence, meaning, origin, _ in examples
    ]


def _placeholders(train: Sequence[Example]) -> list[Entity]:
    """Every kind of placeholder in training, with every index in training: `ci0` names `ci0`."""
    found = {match for example in train for match in _PLACEHOLDER.findall(example.meaning)}
    kinds, indices = (sorted(set(column)) for column in zip(*found, strict=True))
    return [Entity(kind + index, kind + index, kind) for kind in kinds for index in indices]
