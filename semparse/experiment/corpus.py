"""The corpus that a run's `data` settings name."""

import hashlib
from dataclasses import replace
from pathlib import Path

from semparse.data.corpus import Corpus, Domain, Split, cross_validation
from semparse.experiment.settings import DemoData, FileData, PublicData
from semparse.parser.inputs import as_entities, as_examples


def load_corpus(data: DemoData | PublicData | FileData) -> Corpus:
    if isinstance(data, DemoData):
        from semparse.domains.demo import load_demo

        return load_demo()
    if isinstance(data, FileData):
        return _from_files(data)
    from semparse.data.public import load_public

    corpus = load_public(data.name, lang=data.lang, form=data.form, split=data.split, folds=data.folds)
    if not data.bare:
        return corpus
    splits = [
        Split([example._replace(productions=()) for example in train], test) for train, test in corpus.splits
    ]
    return replace(corpus, splits=splits, domain=replace(corpus.domain, entities=(), types="", signatures=""))


def _from_files(data: FileData) -> Corpus:
    train = as_examples(data.train)
    splits = [Split(train, as_examples(data.test))] if data.test else cross_validation(train, data.folds)
    domain = Domain(as_entities(data.entities), data.unordered, data.executor)
    paths = filter(None, (data.train, data.test, data.entities))
    return Corpus(
        splits, domain, {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths}
    )
