"""Turning the user's trees into terms, and terms back into trees in the user's own spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from semparse.ccg.symbols import HIDDEN, Symbol, Symbols, leaf_family
from semparse.ccg.syntax import MAX_ARITY, atom
from semparse.ccg.terms import LAMBDA, Category, Term, abstract, variable
from semparse.meaning import lambdas
from semparse.meaning.language import Language
from semparse.meaning.notation import is_keyword
from semparse.meaning.tree import Tree

_APPLY = "\0apply"
"""Stands for a variable that is used as a function, so that the grammar stays first-order."""


@dataclass
class Style:
    """What the training meanings show about their language."""

    wrappers: list[str] = field(default_factory=list)
    """Functions around every meaning, such as `answer`. No word expresses them."""
    variadic: list[str] = field(default_factory=list)
    predicates: list[str] = field(default_factory=list)
    """The `label/arity` of each function that returns a truth value."""
    lambda_label: str = "lambda"
    lambda_type: str = ""
    joins_types: bool = False
    """Whether it is `$0:e` rather than `$0 e`."""
    first_variable: str = "$0"

    @classmethod
    def fit(cls, meanings: Sequence[Tree], language: Language) -> "Style":
        style = cls()
        if language.lambdas:
            style._fit_lambdas(meanings)
            return style
        while len({tree.label for tree in meanings}) == 1 and all(
            len(tree.children) == 1 and tree.children[0].children and not is_keyword(tree.children[0].label)
            for tree in meanings
        ):
            style.wrappers.append(meanings[0].label)
            meanings = [tree.children[0] for tree in meanings]
        arities = defaultdict(set)
        for node in (node for tree in meanings for node in tree.nodes() if node.children):
            arities[node.label].add(len(node.children))
        style.variadic = [label for label, seen in arities.items() if len(seen) > 1]
        return style

    def _fit_lambdas(self, meanings: Sequence[Tree]) -> None:
        spellings: Counter[tuple[str, str, bool]] = Counter()
        outermost: Counter[str] = Counter()
        predicates: dict[str, None] = {}

        def visit(node: Tree, bound: frozenset[str], is_truth: bool) -> None:
            name = lambdas.operator(node.label)
            if found := lambdas.binding(node, bound):
                if not bound:
                    outermost[found.variable] += 1
                if name in lambdas.LAMBDA:
                    spellings[node.label, found.type, found.variable != node.children[0].label] += 1
                for position, body in enumerate(found.bodies):
                    visit(body, bound | {found.variable}, position == 0)
            else:
                for child in node.children:
                    visit(child, bound, name in (*lambdas.CONNECTIVES, "not"))
            if is_truth and node.children:
                predicates[f"{node.label}/{len(found.bodies if found else node.children)}"] = None

        for meaning in meanings:
            visit(meaning, frozenset(), False)
        self.predicates = list(predicates)
        if spellings:
            self.lambda_label, self.lambda_type, self.joins_types = spellings.most_common(1)[0][0]
        if outermost:
            self.first_variable = outermost.most_common(1)[0][0]

    def variables(self) -> Iterator[str]:
        """Yield $0, $1, ... or x, x1, ..."""
        yield self.first_variable
        stem = self.first_variable.rstrip("0123456789")
        number = re.search(r"\d*$", self.first_variable)
        yield from (f"{stem}{index}" for index in count(int((number and number[0]) or 0) + 1))


class UnknownConstantError(LookupError):
    """A meaning uses something that the model has never seen."""


class Codec:
    """`(argmax $0 SET MEASURE)` becomes `argmax(λx.SET, λx.MEASURE)`, so lambda is the only binder."""

    def __init__(self, language: Language, style: Style, symbols: Symbols) -> None:
        self.language, self.style, self.symbols = language, style, symbols
        self._variadic, self._predicates = frozenset(style.variadic), frozenset(style.predicates)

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
        tree = self._tree(term, (), self.style.variables())
        for label in reversed(self.style.wrappers):
            tree = Tree(label, (tree,))
        return tree

    def _category(self, term: Term) -> Category:
        arity, body = 0, term
        while body.head == LAMBDA:
            arity, body = arity + 1, body.children[0]
        return Category(atom(min(arity, MAX_ARITY), body.head > 0 and self.symbols.is_truth[body.head]), term)

    def _find(self, symbol: Symbol) -> int:
        if (number := self.symbols.find(symbol)) is None:
            raise UnknownConstantError(symbol.label)
        return number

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
            head = number(Symbol(label, 0, "connective"))
            members = [
                member
                for child in children
                for member in (child.children if child.head == head else (child,))
            ]
            members = list({self._sorted(member): member for member in members}.values())
            return Term(head, tuple(members)) if len(members) > 1 else members[0]

        hidden, gathered = "", []
        keywords = [len(child.children) == 1 and is_keyword(child.label) for child in tree.children]
        if any(keywords) and label != _APPLY:
            hidden, gathered = (
                "keywords",
                [child for child, flag in zip(children, keywords, strict=True) if flag],
            )
            children = [child for child, flag in zip(children, keywords, strict=True) if not flag]
        elif children and label in self._variadic:
            hidden, gathered, children = (
                "bag" if label in self.language.unordered else "sequence",
                children,
                [],
            )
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
        return Tree(symbol.label, tuple(children))

    def _binder(
        self, label: str, declared: str, bodies: Sequence[Term], names: tuple[str, ...], fresh: Iterator[str]
    ) -> Tree:
        name = next(fresh)
        parts = [f"{name}:{declared}"] if declared and self.style.joins_types else [name, declared]
        trees = [self._tree(body.children[0], (*names, name), fresh) for body in bodies]
        return Tree(label, (*(Tree(part) for part in parts if part), *trees))
