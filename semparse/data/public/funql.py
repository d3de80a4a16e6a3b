"""GeoQuery in FunQL: sentences with typed productions (Wong & Mooney 2006), and the names of entities."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from xml.etree import ElementTree

from semparse.data.corpus import Domain, Entity, Example
from semparse.data.public.download import PublicFiles
from semparse.data.public.pinyin import to_pinyin
from semparse.meaning.notation import NOTATIONS, is_quoted
from semparse.meaning.tree import HOLE, Production, Tree

WASP = "wasp/data/geo-funql"
GEO250_ONLY = ("es", "ja", "tr")

_CALL = NOTATIONS["call"]
_TYPE_MARK = "*n:"
_RECORD = re.compile(r"^id:(\S+)\nnl:(.*)\nmrl:.*\nproductions:\n((?:.+\n?)+)", re.MULTILINE)
_PRODUCTION = re.compile(r"\*n:(\w+) -> \(\{ (.*) \}\)")
_NAME_RULE = re.compile(r"^(\*n:\w+ -> )\(\{ (.*?) \}\)(\(\{ .*? \}\))", re.MULTILINE)


def geo880_examples(files: PublicFiles, lang: str) -> dict[int, Example]:
    return {
        number: _example(sentence, rules, f"geo880, id {number}")
        for number, sentence, rules in _records(files, lang, "corpus")
    }


def geo880_sentences(files: PublicFiles, lang: str) -> dict[int, str]:
    return {number: sentence for number, sentence, _ in _records(files, lang, "corpus")}


def geo250_examples(files: PublicFiles, lang: str) -> dict[int, Example]:
    if lang == "pinyin":
        return geo880_examples(files, lang)
    return {
        number: _example(sentence, rules, f"geo250, id {number}")
        for number, sentence, rules in _xml_records(files, "wasp/src/data/geo-funql/corpus.xml", lang)
    }


def domain(files: PublicFiles, lang: str) -> Domain:
    """The language's published names, then the English names of the whole database."""
    rules = _NAME_RULE.findall(files.text(f"{WASP}/scfg-init-rules"))
    database = [_entity(name, head + body) for head, name, body in rules]
    return Domain(list(dict.fromkeys(published_names(files, lang) + database)), executor="geoquery")


def published_names(files: PublicFiles, lang: str) -> list[Entity]:
    if lang in GEO250_ONLY:
        records = _xml_records(files, "smt/data/geo/nps-true.xml", lang)
    else:
        records = _records(files, lang, "init.corpus")
    # Records of several productions are whole noun phrases, which repeat the names.
    return [_entity(name, rules[0]) for _, name, rules in records if len(rules) == 1]


def read_ids(text: str) -> list[int]:
    return [int(number) for number in text.split()]


def ten_folds(files: PublicFiles, size: int) -> list[tuple[list[int], list[int]]]:
    """The training and test ids of Wong & Mooney's folds over 880 or 250 sentences."""
    folders = [f"{WASP}/split-{size}/run-0/fold-{fold}" for fold in range(10)]
    return [
        (read_ids(files.text(f"{folder}/train-N{size * 9 // 10}")), read_ids(files.text(f"{folder}/test")))
        for folder in folders
    ]


def _records(files: PublicFiles, lang: str, suffix: str) -> Iterator[tuple[int, str, list[str]]]:
    text = files.text(f"hybrid-tree/data/geoquery/geoFunql-{'zh' if lang == 'pinyin' else lang}.{suffix}")
    for number, sentence, rules in _RECORD.findall(text):
        yield int(number), to_pinyin(sentence) if lang == "pinyin" else sentence.strip(), rules.splitlines()


def _xml_records(files: PublicFiles, name: str, lang: str) -> Iterator[tuple[int, str, list[str]]]:
    for record in ElementTree.fromstring(files.content(name)):
        rules = [node.text or "" for node in record.iter("node")]
        for sentence in record.iterfind(f"nl[@lang='{lang}']"):
            yield int(record.attrib["id"]), (sentence.text or "").strip(), rules


def _example(sentence: str, rules: Iterable[str], origin: str) -> Example:
    # The corpora's own `mrl:` lines have errors, so the meaning is built from the productions.
    productions = [_production(rule) for rule in rules]
    meaning = _fill(HOLE, iter(productions))
    kept = tuple([production for production in productions if not is_quoted(production.template.label)])
    return Example(sentence, _CALL.write(meaning), origin, kept)


def _fill(template: Tree, productions: Iterator[Production]) -> Tree:
    if template == HOLE:
        template = next(productions).template
    return Tree(template.label, tuple([_fill(child, productions) for child in template.children]))


def _entity(name: str, rule: str) -> Entity:
    production = _production(rule)
    constant = production.template.label
    # The name lists quote sea level, which the corpus writes as a bare 0.
    return Entity(name, constant.strip("'") if production.type == "Num" else constant, production.type)


@cache
def _production(rule: str) -> Production:
    ((type_name, body),) = _PRODUCTION.findall(rule)
    tree = _CALL.read(re.sub(r"' (.*) '", r"'\1'", body))
    labels = [node.label for node in tree.nodes() if node.label.startswith(_TYPE_MARK)]
    return Production(type_name, _with_holes(tree), tuple(label.removeprefix(_TYPE_MARK) for label in labels))


def _with_holes(tree: Tree) -> Tree:
    if tree.label.startswith(_TYPE_MARK):
        return HOLE
    return Tree(tree.label, tuple(map(_with_holes, tree.children)))
