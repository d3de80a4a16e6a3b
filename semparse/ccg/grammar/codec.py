"""Turning the user's trees into terms, and terms back into trees in the user's own spelling."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from itertools import compress

from semparse.ccg.grammar.style import Style
from semparse.ccg.grammar.symbols import HIDDEN, Symbol, Symbols, leaf_family
from semparse.ccg.grammar.syntax import MAX_ARITY, atom
from semparse.ccg.grammar.terms import LAMBDA, Category, Term, abstract, variable
from semparse.meaning import lambdas
from semparse.meaning.language import Language
from semparse.meaning.notation import is_keyword
from semparse.meaning.tree import Tree

_APPLY = "\0apply"
"""Stands for a variable that is used as a function, so that the grammar stays first-order."""


class UnknownConstantError(LookupError):
    """A meaning uses something that the model has never seen."""


class Codec:
    """`(argmax $0 SET MEASURE)` becomes `argmax(λx.SET, λx.MEASURE)`, so lambda is the only binder."""

    def __init__(self, language: Language, style: Style, symbols: Symbols) -> None:
        self.language, self.style, self.symbols = language, style, symbols
        self._variadic, self._predicates = frozenset(style.variadic), frozenset(style.predicates)
        self.blanks: dict[int, str] = {}
        """The label of each blank symbol that is in use."""

    def labelling(self, blanks: dict[int, str]) -> "Codec":
        """Return a codec for one sentence, which reads and writes these blanks as its copied values."""
        codec = copy(self)
        codec.blanks = blanks
        return codec

    def unwrapped(self, meaning: Tree) -> Tree:
        for label in self.style.wrappers:
            if meaning.label != label or len(meaning.children) != 1:
                raise UnknownConstantError(meaning.label)
            meaning = meaning.children[0]
        return meaning

    def learn(self, tree: Tree, name_types: Mapping[str, str]) -> Category:
        """Convert a tree, adding its constants. `name_types` has the leaves that are names."""
        return self._category(self._term(tree, {}, 0, lambda symbol: self._add(symbol, name_types)))

    def category(self, meaning: Tree) -> Category:
        """Convert a whole meaning, whose constants must be known."""
        return self._category(self._term(self.unwrapped(meaning), {}, 0, self._find))

    def meaning(self, term: Term) -> Tree:
        taken = {self._label(head) for head in term.heads() if head > 0} if self.language.lambdas else ()
        # A variable named like a constant would capture it.
        tree = self._tree(term, (), (name for name in self.style.variables() if name not in taken))
        for label in reversed(self.style.wrappers):
            tree = Tree(label, (tree,))
        return tree

    def _category(self, term: Term) -> Category:
        arity, body = 0, term
        while body.head == LAMBDA:
            arity, body = arity + 1, body.children[0]
        return Category(atom(min(arity, MAX_ARITY), body.head > 0 and self.symbols.is_truth[body.head]), term)

    def _find(self, symbol: Symbol) -> int:
        if (number := self.symbols.find(symbol)) is not None:
            return number
        for blank, label in self.blanks.items():
            if Symbol(label).identity() == symbol.identity():
                return blank
        raise UnknownConstantError(symbol.label)

    def _add(self, symbol: Symbol, name_types: Mapping[str, str]) -> int:
        label, arity, role, _ = symbol
        is_truth = role == "connective" or f"{label}/{arity}" in self._predicates
        is_logical = self.language.lambdas and lambdas.operator(label) in ("and", "exists")
        return self.symbols.add(
            symbol,
            leaf_family(label, name_types.get(label)) if role == "plain" and not arity else "",
            is_truth,
            is_glue=role in HIDDEN or (is_logical and (arity > 0 or role == "connective")),
            is_commutative=role in ("connective", "keywords", "bag")
            or (arity > 1 and label in self.language.unordered),
        )

    def _term(
        self, tree: Tree, levels: Mapping[str, int], depth: int, number: Callable[[Symbol], int]
    ) -> Term:
        label = tree.label
        if self.language.lambdas and (found := lambdas.binding(tree, levels)):
            inner = {**levels, found.variable: depth}
            bodies = tuple([abstract(1, self._term(body, inner, depth + 1, number)) for body in found.bodies])
            if (label, found.type, len(bodies)) == (self.style.lambda_label, self.style.lambda_type, 1):
                return bodies[0]
            return Term(number(Symbol(label, len(bodies), "binder", found.type)), bodies)
        children = [self._term(child, levels, depth, number) for child in tree.children]
        if label in levels:
            if not children:
                return variable(levels[label])
            label, children = _APPLY, [variable(levels[label]), *children]
        if self.language.lambdas and children and lambdas.operator(label) in lambdas.CONNECTIVES:
            return self._connective(number(Symbol(label, 0, "connective")), children)
        return self._function(label, tree, children, number)

    def _connective(self, head: int, children: Sequence[Term]) -> Term:
        """Flatten nested uses of a connective, and drop repeated members."""
        members = [
            member for child in children for member in (child.children if child.head == head else (child,))
        ]
        members = list({self._sorted(member): member for member in members}.values())
        return Term(head, tuple(members)) if len(members) > 1 else members[0]

    def _function(
        self, label: str, tree: Tree, children: list[Term], number: Callable[[Symbol], int]
    ) -> Term:
        """Gather keyword or variadic arguments into one last argument, under a hidden connective."""
        hidden, gathered = "", []
        keywords = [len(child.children) == 1 and is_keyword(child.label) for child in tree.children]
        if any(keywords) and label != _APPLY:
            hidden, gathered = "keywords", list(compress(children, keywords))
            children = [child for child, flag in zip(children, keywords, strict=True) if not flag]
        elif children and label in self._variadic:
            hidden = "bag" if label in self.language.unordered else "sequence"
            gathered, children = children, []
        if gathered:
            children.append(
                Term(number(Symbol(hidden, 0, hidden)), tuple(gathered)) if gathered[1:] else gathered[0]
            )
        return Term(number(Symbol(label, len(children), "plain", hidden)), tuple(children))

    def _sorted(self, term: Term) -> Term:
        children = [self._sorted(child) for child in term.children]
        return Term(
            term.head,
            tuple(sorted(children) if term.head > 0 and self.symbols.is_commutative[term.head] else children),
        )

    def _label(self, head: int) -> str:
        return self.blanks.get(head) or self.symbols.symbols[head].label

    def _tree(self, term: Term, names: tuple[str, ...], fresh: Iterator[str]) -> Tree:
        if term.head < 0:
            return Tree(names[~term.head])
        symbol = self.symbols.symbols[term.head]
        if term.head == LAMBDA:
            return self._binder(self.style.lambda_label, self.style.lambda_type, (term,), names, fresh)
        if symbol.role == "binder":
            return self._binder(symbol.label, symbol.detail, term.children, names, fresh)
        children: list[Tree] = []
        for child in term.children:
            tree = self._tree(child, names, fresh)
            is_hidden = child.head > 0 and self.symbols.symbols[child.head].role in HIDDEN
            children += tree.children if is_hidden else (tree,)
        if symbol.label == _APPLY:
            return Tree(children[0].label, tuple(children[1:]))
        return Tree(self._label(term.head), tuple(children))

    def _binder(
        self, label: str, declared: str, bodies: Sequence[Term], names: tuple[str, ...], fresh: Iterator[str]
    ) -> Tree:
        name = next(fresh)
        parts = [f"{name}:{declared}"] if declared and self.style.joins_types else [name, declared]
        trees = [self._tree(body.children[0], (*names, name), fresh) for body in bodies]
        return Tree(label, (*(Tree(part) for part in parts if part), *trees))
