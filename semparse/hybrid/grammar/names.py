"""The phrases that name constants."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from semparse.meaning.language import Language
from semparse.meaning.notation import quote, unquote
from semparse.meaning.tree import Tree

MAX_READINGS = 8
"""The most constants of one group that a phrase can name."""

Phrase = tuple[str, ...]
Groups = tuple[str, ...]


class Mention(NamedTuple):
    start: int
    end: int
    group: str
    constant: Tree
    reading: int = 0


class Names:
    """A name is stored once, however many groups take it."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.marks: dict[str, str] = {}
        """The quotation mark, if any, that the training meanings put around each group's constants."""
        self.readings: dict[str, int] = {}
        """For each group, the most constants that one phrase has."""
        self._entries: dict[Phrase, list[tuple[Tree, Groups]]] = {}
        self._longest: dict[str, int] = {}
        self._shared_groups: dict[Groups, Groups] = {}
        self._by_constant: dict[Tree, Groups] | None = None

    def add(self, phrase: Phrase, constant: Tree, groups: Groups) -> None:
        if groups not in self._shared_groups:
            self._shared_groups[groups] = groups
            self.readings |= {group: 1 for group in groups if group not in self.readings}
        entries, entry = self._entries.setdefault(phrase, []), (constant, self._shared_groups[groups])
        if entry in entries or sum(groups == known for _, known in entries) >= MAX_READINGS:
            return
        entries.append(entry)
        if len(entries) > 1:
            for group, constants in self._constants(phrase).items():
                self.readings[group] = max(self.readings[group], len(constants))
        self._longest[phrase[0]] = max(self._longest.get(phrase[0], 0), len(phrase))
        if self._by_constant is not None:
            self._index(self._by_constant, *entry)

    def starting_at(self, tokens: Phrase, start: int) -> Iterator[Mention]:
        for end in range(start + 1, min(len(tokens), start + self._longest.get(tokens[start], 0)) + 1):
            if tokens[start:end] in self._entries:
                for group, constants in self._constants(tokens[start:end]).items():
                    for reading, constant in enumerate(constants):
                        yield Mention(start, end, group, constant, reading)

    def groups_by_constant(self) -> Mapping[Tree, Groups]:
        """The constants are canonical."""
        if self._by_constant is None:
            self._by_constant = {}
            for entries in self._entries.values():
                for entry in entries:
                    self._index(self._by_constant, *entry)
        return self._by_constant

    def state(self) -> dict[str, Any]:
        numbers = {groups: number for number, groups in enumerate(self._shared_groups)}
        entries = [
            (phrase, constant, numbers[groups])
            for phrase, entries in self._entries.items()
            for constant, groups in entries
        ]
        return {"marks": self.marks, "groups": list(numbers), "entries": entries}

    @classmethod
    def restore(cls, state: dict[str, Any], language: Language) -> "Names":
        names, groups = cls(language), list(map(tuple, state["groups"]))
        names.marks = state["marks"]
        for phrase, constant, number in state["entries"]:
            names.add(tuple(phrase), Tree.from_json(constant), groups[number])
        return names

    def _constants(self, phrase: Phrase) -> dict[str, list[Tree]]:
        """Return what a phrase names in each group, quoted as that group's constants are."""
        by_group: dict[str, list[Tree]] = {}
        for constant, groups in self._entries[phrase]:
            for group in groups:
                mark, constants = self.marks.get(group), by_group.setdefault(group, [])
                written = (
                    Tree(quote(unquote(constant.label), mark)) if mark and not constant.children else constant
                )
                if written not in constants and len(constants) < MAX_READINGS:
                    constants.append(written)
        return by_group

    def _index(self, by_constant: dict[Tree, Groups], constant: Tree, groups: Groups) -> None:
        known = by_constant.setdefault(key := self.language.canonical(constant), groups)
        if known is not groups:
            by_constant[key] = tuple(dict.fromkeys(known + groups))
