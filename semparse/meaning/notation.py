"""Reading and printing meanings: function calls, s-expressions and TOP brackets."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from semparse.errors import MeaningError
from semparse.meaning.tree import Tree

MAX_DEPTH = 100
MAX_CHARACTERS = 20_000
LIST = "[]"
"""The label of a list."""
HEADLESS = "()"
"""The label of an s-expression that starts with another, or is empty."""

_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_CALL_KEYWORD = re.compile(r"([^\W\d][\w.-]*)\s*=(?!=)")
_CALL_ATOM = re.compile(rf"""{_QUOTED}|(?!['"])(?:\{{[^{{}}]*\}}|[^()\[\],])+""", re.DOTALL)
_SEXP_ATOM = re.compile(rf"""(?:{_QUOTED})(?::[^\s()]+)?(?![^\s()])|[^\s()"][^\s()]*""", re.DOTALL)
_BRACKET_LABEL = re.compile(r"[^\s\[\]]+")
_BRACKET_TEXT = re.compile(r"[^\[\]]+")
_CURLY = re.compile(rf"""(?<![^\s(\[,=])(?:{_QUOTED}|([‘’“”])(.{{0,1000}}?)[‘’“”](?![^\s)\],:]))""")
_SPACE = re.compile(r"\s*")


class _Cursor:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise MeaningError(f"the meaning is longer than {MAX_CHARACTERS} characters", MAX_CHARACTERS)
        self.text, self.position = text, 0
        self.match(_SPACE)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self._advance(found.end())
        return found

    def take(self, mark: str) -> bool:
        if found := self.text.startswith(mark, self.position):
            self._advance(self.position + 1)
        return found

    def require(self, pattern: re.Pattern[str], wanted: str) -> str:
        if found := self.match(pattern):
            return found.group().strip()
        if self.text[self.position : self.position + 1] in ("'", '"'):
            raise MeaningError("this quote is never closed", self.position + 1)
        raise self.expected(wanted)

    def expected(self, wanted: str) -> MeaningError:
        found = repr(self.text[self.position]) if self.position < len(self.text) else "the end"
        return MeaningError(f"expected {wanted} but found {found}", self.position + 1)

    def check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise MeaningError(f"the meaning nests deeper than {MAX_DEPTH} levels", self.position + 1)

    def _advance(self, position: int) -> None:
        while position < len(self.text) and self.text[position].isspace():
            position += 1
        self.position = position


def _read_call(cursor: _Cursor, depth: int) -> Tree:
    cursor.check_depth(depth)
    if depth > 1 and (keyword := cursor.match(_CALL_KEYWORD)):
        return Tree(keyword.group(1) + "=", (_read_call(cursor, depth + 1),))
    if cursor.take("["):
        return Tree(LIST, _read_arguments(cursor, depth, "]"))
    label = cursor.require(_CALL_ATOM, "a function or a constant")
    if not cursor.take("("):
        return Tree(label)
    arguments = _read_arguments(cursor, depth, ")")
    return Tree(label, arguments) if arguments else Tree(label + "()")


def _read_arguments(cursor: _Cursor, depth: int, closer: str) -> tuple[Tree, ...]:
    arguments = []
    while not cursor.take(closer):
        arguments.append(_read_call(cursor, depth + 1))
        if not cursor.take(",") and not cursor.text.startswith(closer, cursor.position):
            raise cursor.expected(f"',' or '{closer}'")
    return tuple(arguments)


def _write_call(tree: Tree) -> str:
    label, children = tree
    if not children:
        return label
    arguments = ", ".join([_write_call(child) for child in children])
    if label == LIST:
        return f"[{arguments}]"
    return label + arguments if is_keyword(label) else f"{label}({arguments})"


def _read_sexp(cursor: _Cursor, depth: int) -> Tree:
    cursor.check_depth(depth)
    if not cursor.take("("):
        return Tree(cursor.require(_SEXP_ATOM, "an expression" if depth == 1 else "an argument or ')'"))
    head = cursor.match(_SEXP_ATOM)
    items = []
    while not cursor.take(")"):
        items.append(_read_sexp(cursor, depth + 1))
    if head is None:
        return Tree(HEADLESS, tuple(items))
    return Tree(head.group(), tuple(items)) if items else Tree(f"({head.group()})")


def _write_sexp(tree: Tree) -> str:
    if not tree.children:
        return tree.label
    items = " ".join([_write_sexp(child) for child in tree.children])
    return f"({items})" if tree.label == HEADLESS else f"({tree.label} {items})"


def _read_brackets(cursor: _Cursor, depth: int) -> Tree:
    cursor.check_depth(depth)
    if not cursor.take("["):
        return Tree(" ".join(cursor.require(_BRACKET_TEXT, "'[', ']' or words").split()))
    label = cursor.require(_BRACKET_LABEL, "a label")
    items = []
    while not cursor.take("]"):
        items.append(_read_brackets(cursor, depth + 1))
    return Tree(label, tuple(items)) if items else Tree(f"[{label} ]")


def _write_brackets(tree: Tree) -> str:
    if not tree.children:
        return tree.label
    return f"[{tree.label} {' '.join([_write_brackets(child) for child in tree.children])} ]"


def _straightened(found: re.Match[str]) -> str:
    """Undo what a word processor or a spreadsheet does to quotes."""
    return quote(found[2], "'" if found[1] in "‘’" else '"') if found[1] else found[0]


class Notation(NamedTuple):
    read_node: Callable[[_Cursor, int], Tree]
    write: Callable[[Tree], str]
    has_quotes: bool = True

    def read(self, text: str) -> Tree:
        if self.has_quotes and not text.isascii() and len(text) <= MAX_CHARACTERS:
            text = _CURLY.sub(_straightened, text)
        cursor = _Cursor(text)
        tree = self.read_node(cursor, 1)
        if cursor.position < len(text):
            raise cursor.expected("the end of the meaning")
        return tree


NOTATIONS = {
    "call": Notation(_read_call, _write_call),
    "sexp": Notation(_read_sexp, _write_sexp),
    "brackets": Notation(_read_brackets, _write_brackets, has_quotes=False),
}


def detect_notation(meanings: Sequence[str]) -> str:
    """Name the notation that most of the meanings use. Bare constants fit any."""
    votes: Counter[str] = Counter()
    for text in map(str.strip, meanings):
        if text.startswith("("):
            votes["sexp"] += 1
        elif re.match(r"""\[\s*[^\s\[\](),'"]+[\s\[]""", text):
            votes["brackets"] += 1
        elif text.endswith((")", "]")):
            votes["call"] += 1
    return max(NOTATIONS, key=lambda name: votes[name])


def is_keyword(label: str) -> bool:
    return label.endswith("=") and _CALL_KEYWORD.fullmatch(label) is not None


def quote_mark(label: str) -> str:
    """Return the mark that a constant is quoted with, or "" if it is bare."""
    return label[0] if len(label) > 1 and label[0] == label[-1] and label[0] in "'\"" else ""


def is_quoted(label: str) -> bool:
    return bool(quote_mark(label))


def unquote(label: str) -> str:
    """Return the text of a constant, without its quotes and escapes."""
    return re.sub(r"""\\(['"\\])""", r"\1", label[1:-1]) if is_quoted(label) else label


def quote(text: str, mark: str = "'") -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
