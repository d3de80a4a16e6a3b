"""The public corpora: GeoQuery and ATIS. They download on first use and are never bundled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from semparse.data.corpus import Corpus
from semparse.data.public import atis, geo250, geo880
from semparse.data.public.download import PublicFiles
from semparse.errors import SettingsError, require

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
    require("the public corpus", name, CATALOGUE)
    entry = CATALOGUE[name]
    require(f"the form of {name}", form, entry.languages)
    require(f"the language of {name} in the form {form}", lang, entry.languages[form])
    require(f"the split of {name}", split, entry.splits)
    files = files or PublicFiles()
    corpus = replace(entry.load(files, form, lang, split), checksums=dict(files.checksums))
    if folds is None:
        return corpus
    if not folds or len(set(folds)) < len(folds):
        raise SettingsError(f"folds must list each wanted fold once, not {list(folds)}")
    for fold in folds:
        require(f"a fold of the split {split}", fold, range(len(corpus.splits)))
    return replace(corpus, splits=[corpus.splits[fold] for fold in folds])
