"""The corpus that a run's `data` settings name."""

import hashlib
from dataclasses import replace
from functools import reduce
from pathlib import Path

from semparse.data.corpus import Corpus, Domain, Split, cross_validation
from semparse.data.public import load_public
from semparse.domains.demo import load_demo
from semparse.errors import SettingsError, require
from semparse.experiment.settings import DemoData, FileData, PublicData
from semparse.parser.inputs import as_entities, as_examples
from semparse.parser.prepare import check_unordered, prepare

_DEMO_FOLDS = 5


def load_corpus(data: DemoData | PublicData | FileData) -> Corpus:
    if isinstance(data, DemoData):
        return _demo(data)
    return _from_files(data) if isinstance(data, FileData) else _public(data)


def chosen_folds(data: DemoData | PublicData | FileData, corpus: Corpus) -> dict[int, Split]:
    """Return the splits to run, by their numbers in the whole cross-validation."""
    numbers = data.folds if isinstance(data, PublicData) and data.folds else range(len(corpus.splits))
    folds = dict(zip(numbers, corpus.splits, strict=True))
    if data.fold is None:
        return folds
    require("data.fold", data.fold, folds)
    return {data.fold: folds[data.fold]}


def _demo(data: DemoData) -> Corpus:
    require("data.split", data.split, ["standard", "tune"])
    corpus = load_demo()
    if data.split == "standard":
        return corpus
    return replace(corpus, splits=cross_validation(corpus.splits[0].train, _DEMO_FOLDS))


def _public(data: PublicData) -> Corpus:
    translations = [
        load_public(data.name, lang=lang, form=data.form, split=data.split, folds=data.folds)
        for lang in dict.fromkeys([data.lang, *data.also])
    ]
    corpus = reduce(_also_trained_on, translations)
    return _bare(corpus) if data.bare else corpus


def _also_trained_on(corpus: Corpus, translation: Corpus) -> Corpus:
    """A split is of examples, so no translation of a test sentence is in training."""
    splits = [
        Split([*own.train, *more.train], own.test)
        for own, more in zip(corpus.splits, translation.splits, strict=True)
    ]
    entities = list(dict.fromkeys([*corpus.domain.entities, *translation.domain.entities]))
    checksums = {**corpus.checksums, **translation.checksums}
    return Corpus(splits, replace(corpus.domain, entities=entities), checksums)


def _bare(corpus: Corpus) -> Corpus:
    splits = [
        Split([example._replace(productions=()) for example in train], test) for train, test in corpus.splits
    ]
    return replace(corpus, splits=splits, domain=replace(corpus.domain, entities=(), types="", signatures=""))


def _from_files(data: FileData) -> Corpus:
    if data.test and data.dev:
        raise SettingsError("a run scores one file: give data.test or data.dev, not both")
    train, held_out = as_examples(data.train), data.test or data.dev
    splits = [Split(train, as_examples(held_out))] if held_out else cross_validation(train, data.folds)
    domain = Domain(as_entities(data.entities), data.unordered, data.executor)
    if data.unordered:  # on the whole file, since one fold may lack a function
        check_unordered(prepare(train, domain))
    paths = [Path(path).resolve() for path in (data.train, held_out, data.entities) if path]
    checksums = {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    return Corpus(splits, domain, checksums)
