"""How the training meanings are written, so that parses can be written the same way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from semparse.meaning import lambdas
from semparse.meaning.language import Language
from semparse.meaning.notation import is_keyword
from semparse.meaning.tree import Tree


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
