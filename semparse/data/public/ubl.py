"""GeoQuery as released with UBL (Kwiatkowski et al. 2010): s-expressions, seed lexicons and types."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from semparse.data.corpus import Domain, Entity, Example
from semparse.data.public import funql
from semparse.data.public.download import PublicFiles
from semparse.meaning.notation import unquote

_FAMILIES = {"lambda": "lambda", "funql_sexp": "funql"}
_SEED = re.compile(r"^(?!\s*//)(.+?):- *NP *:(.+)", re.MULTILINE)
_PINYIN_PHRASES = {
    "StateName": [("{}", "{}"), ("state of {}", "{} zhou")],
    "RiverName": [("{}", "{}"), ("{} river", "{}"), ("{} river", "{} he")],
    "CityName": [("{}", "{}")],
    "PlaceName": [("{}", "{}"), ("mount {}", "{}")],
    "CountryName": [("{}", "{}")],
}
"""For each type of name: how English seeds phrase it, and the same phrase in Chinese."""


def folder(corpus: str, form: str) -> str:
    return f"ubl/experiments/{corpus}-{_FAMILIES[form]}"


def read_examples(files: PublicFiles, name: str) -> list[Example]:
    lines = [
        (number, line.strip())
        for number, line in enumerate(files.text(name).splitlines(), 1)
        if line.strip() and not line.startswith("//")
    ]
    return [
        Example(sentence, meaning, f"{name}, line {number}")
        for (_, sentence), (number, meaning) in zip(lines[::2], lines[1::2], strict=True)
    ]


def read_seeds(text: str) -> list[Entity]:
    """Read the `words :- NP : form` lines of a seed lexicon."""
    seeds = []
    for words, form in _SEED.findall(text):
        form = form.strip()
        stray_brackets = form.count(")") - form.count("(")
        seeds.append(Entity(" ".join(words.split()), form.removesuffix(")" * stray_brackets)))
    return list(dict.fromkeys(seeds))


def domain(files: PublicFiles, corpus: str, form: str, lang: str) -> Domain:
    prefix = "" if (corpus, form) == ("geo880", "lambda") else "en-" if lang == "pinyin" else f"{lang}-"
    seeds = read_seeds(files.text(f"{folder(corpus, form)}/{prefix}np-fixedlex.geo"))
    if lang == "pinyin":
        seeds = list(dict.fromkeys(_pinyin_seeds(seeds, funql.published_names(files, lang))))
    stem = f"{folder(corpus, form)}/geo-{_FAMILIES[form]}"
    return Domain(seeds, types=files.text(f"{stem}.types"), signatures=files.text(f"{stem}.lang"))


def join(examples: Sequence[Example], sentences: Mapping[int, str]) -> list[int]:
    """Find each example's id among the English FunQL sentences: the same sentence, else the nearest."""
    ids = defaultdict(list)
    for number, sentence in sentences.items():
        ids[_letters(sentence)].append(number)
    uses: Counter[int] = Counter()
    joined = []
    for example in examples:
        letters = _letters(example.sentence)
        nearest = letters if letters in ids else get_close_matches(letters, ids, 1)[0]
        joined.append(min(ids[nearest], key=uses.__getitem__))  # repeated sentences take their ids in turn
        uses[joined[-1]] += 1
    return joined


def _letters(sentence: str) -> str:
    return re.sub(r"\W", "", sentence.lower())


def _pinyin_seeds(english_seeds: Sequence[Entity], names: Sequence[Entity]) -> Iterator[Entity]:
    """Give each Chinese name the constants that its English name has in the seed lexicon."""
    constants = defaultdict(list)
    for seed in english_seeds:
        constants[seed.name].append(seed.constant)
    phrases = [
        (english.format(unquote(name.constant)), chinese.format(name.name))
        for name in names
        for english, chinese in _PINYIN_PHRASES.get(name.type, ())
    ]
    # Chinese names a city's state first.
    states = [name for name in names if name.type in ("StateName", "StateAbbrev")]
    phrases += [
        (f"{unquote(city.constant)} {unquote(state.constant)}", f"{state.name}{link}{city.name}")
        for city in names
        if city.type == "CityName"
        for state in states
        for link in (" ", " zhou ", " zhou de ")
    ]
    for english, chinese in phrases:
        yield from (Entity(chinese, constant) for constant in constants.get(english, ()))
