"""From examples and entities as text to a training set."""

from collections.abc import Container, Iterable, Sequence

from semparse.data.corpus import Domain, Entity, Example
from semparse.data.tokens import Tokenizer
from semparse.data.training_set import Name, Pair, TrainingSet
from semparse.errors import DataError, MeaningError, SentenceError, SettingsError
from semparse.meaning.language import Language
from semparse.meaning.notation import quote
from semparse.meaning.tree import Tree


def prepare(examples: Sequence[Example], domain: Domain) -> TrainingSet:
    if not examples:
        raise DataError("there are no training examples")
    language = Language.detect([example.meaning for example in examples], domain.unordered)
    tokenizer = Tokenizer.fit(
        [example.sentence for example in examples], [entity.name for entity in domain.entities]
    )
    pairs = []
    for example in examples:
        try:
            pairs.append(Pair(tokenizer.sentence(example.sentence), read_meaning(example, language)))
        except SentenceError as error:
            raise DataError(f"{example.origin or repr(example.sentence[:60])}: {error}") from None
    functions = functions_of(pair.meaning for pair in pairs)
    productions = list(
        dict.fromkeys(production for example in examples for production in example.productions)
    )
    names = read_names(domain.entities, language, tokenizer, functions)
    return TrainingSet(pairs, names, language, tokenizer, productions, domain)


def check_unordered(data: TrainingSet) -> None:
    """Refuse a mistyped name, which would otherwise leave the real function ordered."""
    if unknown := sorted(data.language.unordered - functions_of(pair.meaning for pair in data.pairs)):
        raise SettingsError(f"no training meaning has the unordered function {', '.join(unknown)}")


def read_meaning(example: Example, language: Language) -> Tree:
    try:
        return language.read(example.meaning)
    except MeaningError as error:
        where = example.origin or repr(example.sentence[:60])
        raise DataError(f"{where}, column {error.column} of the meaning: {error.problem}") from None


def functions_of(meanings: Iterable[Tree]) -> set[str]:
    return {node.label for meaning in meanings for node in meaning.nodes() if node.children}


def read_names(
    entities: Iterable[Entity], language: Language, tokenizer: Tokenizer, functions: Container[str]
) -> list[Name]:
    names = []
    for entity in entities:
        tokens = tokenizer.phrase(entity.name)
        if not tokens or not entity.constant.strip():
            raise DataError(
                f"the entity {entity.name!r} for {entity.constant!r} needs both a name and a constant"
            )
        names.append(Name(tokens, _read_constant(entity.constant, language, functions), entity.type))
    return names


def _read_constant(text: str, language: Language, functions: Container[str]) -> Tree:
    """`Washington, D.C.` or `Java (island)` is one constant, unless it calls a known function."""
    try:
        tree = language.read(text)
    except MeaningError:
        return Tree(quote(text.strip(), '"'))
    return tree if not tree.children or tree.label in functions else Tree(quote(text.strip(), '"'))
