"""The public corpora: GeoQuery and ATIS. They download on first use and are never bundled."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from semparse.data.corpus import Corpus
from semparse.data.public import atis, geo250, geo880
from semparse.data.public.download import PublicFiles
from semparse.errors import SettingsError

__all__ = ["CATALOGUE", "PublicFiles", "load_public"]


class Entry(NamedTuple):
    load: Callable[[PublicFiles, str, str, str], Corpus]
    """Takes the files, a form, a language and a split."""
    languages: Mapping[str, Sequence[str]]
    """The languages of each form of meaning."""
    splits: Sequence[str]


CATALOGUE = {
    "geo880": Entry(geo880.load, geo880.LANGUAGES, geo880.SPLITS),
    "geo250": Entry(geo250.load, geo250.LANGUAGES, geo250.SPLITS),
    "atis": Entry(atis.load, atis.LANGUAGES, atis.SPLITS),
}


def load_public(
    name: str,
    *,
    lang: str = "en",
    form: str = "funql",
    split: str = "standard",
    folds: Sequence[int] | None = None,
    files: PublicFiles | None = None,
) -> Corpus:
    """Load a public corpus. `folds` keeps only those folds of the split, counting from 0."""
    _require(name, CATALOGUE, "public corpus")
    entry = CATALOGUE[name]
    _require(form, entry.languages, f"form of {name}")
    _require(lang, entry.languages[form], f"language of {name} in the form {form}")
    _require(split, entry.splits, f"split of {name}")
    files = files or PublicFiles()
    corpus = replace(entry.load(files, form, lang, split), checksums=dict(files.checksums))
    if folds is None:
        return corpus
    if not folds or len(set(folds)) < len(folds):
        raise SettingsError(f"folds must list each wanted fold once, not {list(folds)}")
    for fold in folds:
        _require(fold, range(len(corpus.splits)), f"fold of the split {split}")
    return replace(corpus, splits=[corpus.splits[fold] for fold in folds])


def _require(value: object, valid: Collection[object], kind: str) -> None:
    if value not in valid:
        raise SettingsError(f"{value!r} is not a {kind}; choose from {', '.join(map(str, valid))}")
