"""Which groups take the names that are added after training."""

from collections.abc import Sequence
from difflib import get_close_matches

from semparse.data.training_set import Name
from semparse.errors import DataError, ModelError
from semparse.hybrid.grammar.lexicon import Lexicon
from semparse.hybrid.grammar.names import Groups

_TYPO = 0.8


def place_names(names: Sequence[Name], lexicon: Lexicon, anchored: Sequence[str]) -> None:
    """A name joins the group of its type, else its constant's groups, else those that suit its type."""
    groups = tuple(group for group in anchored if group not in lexicon.copies | lexicon.numbers)
    known, canonical = lexicon.names.groups_by_constant(), lexicon.language.canonical
    same = {
        kind: tuple(group for group in groups if kind.casefold() == group.casefold())
        for kind in dict.fromkeys(name.type for name in names)
    }
    homes = [
        same[kind] or tuple(filter(groups.__contains__, known.get(canonical(constant), ())))
        for _, constant, kind in names
    ]
    of_type: dict[str, dict[str, None]] = {kind: {} for kind in same}
    homeless: dict[str, None] = {}
    for (_, constant, kind), home in zip(names, homes, strict=True):
        if kind:
            of_type[kind].update(dict.fromkeys(home))
        if not home and not lexicon.is_number(constant):
            homeless[kind] = None
    # Every refusal comes before the first name is added.
    guessed = {kind: tuple(of_type[kind]) or _guess(kind, groups, lexicon) for kind in homeless}
    numbered = lexicon.numbered(known) if any(lexicon.is_number(name.constant) for name in names) else ()

    for (phrase, constant, kind), home in zip(names, homes, strict=True):
        if not home and lexicon.is_number(constant):
            lexicon.name_number(phrase, constant, numbered)
        else:
            lexicon.names.add(phrase, constant, home or guessed[kind])


def _guess(kind: str, groups: Groups, lexicon: Lexicon) -> Groups:
    if not groups:
        raise ModelError("this model has no place for names: none of its training examples used one")
    if alike := tuple(group for group in groups if kind.casefold() in group.casefold()):
        return alike
    if kind not in lexicon.names.readings and (meant := get_close_matches(kind, groups, 1, _TYPO)):
        raise DataError(f"the model has no names of type {kind!r}; did you mean {meant[0]!r}?")
    return groups
