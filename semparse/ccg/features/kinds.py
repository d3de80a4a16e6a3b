"""The features of a derivation, as integer keys that compiled loops can build and look up."""

from typing import Any, NamedTuple

from numba.extending import register_jitable


class Kind(NamedTuple):
    name: str
    fields: tuple[str, ...]
    rate: float


KINDS = [Kind("", (), 0.0)]


def _kind(name: str, fields: str, rate: float) -> int:
    """Saved keys hold a kind's number, so add new kinds last."""
    KINDS.append(Kind(name, tuple(fields.split()), rate))
    return len(KINDS) - 1


LEXEME = _kind("lexeme", "lexeme", 1.0)
NAME = _kind("name", "number", 0.1)
TEMPLATE = _kind("template", "template", 0.1)
ENTRY = _kind("entry", "lexeme template", 1.0)
FILLING = _kind("filling", "filling template", 0.5)
TEMPLATE_BEFORE = _kind("template_before", "word template", 0.2)
TEMPLATE_AFTER = _kind("template_after", "word template", 0.2)
WORD = _kind("word", "word family", 0.3)
WORD_BEFORE = _kind("word_before", "word family", 0.3)
WORD_AFTER = _kind("word_after", "word family", 0.3)
WORD_EARLIER = _kind("word_earlier", "word family", 0.1)
WORD_ANYWHERE = _kind("word_anywhere", "word family", 0.1)
SKIP = _kind("skip", "", 0.05)
SKIP_WORD = _kind("skip_word", "word", 1.0)
SKIP_PAIR = _kind("skip_pair", "word word number", 0.2)
RULE = _kind("rule", "rule", 0.05)
JOINING = _kind("joining", "family family rule", 0.3)
ARGUMENT = _kind("argument", "role family", 0.5)
GRANDCHILD = _kind("grandchild", "role family family", 0.3)
SIBLINGS = _kind("siblings", "family family family", 0.3)
SHARED = _kind("shared", "role role", 0.3)
SHARED_SIBLING = _kind("shared_sibling", "role role family", 0.3)
LEXEME_PRIOR = _kind("lexeme_prior", "tenths", 0.0)
TEMPLATE_PRIOR = _kind("template_prior", "tenths", 0.0)
SKIP_PRIOR = _kind("skip_prior", "tenths", 0.0)
ASSOCIATION = _kind("association", "tenths", 0.0)
HANDICAP = _kind("handicap", "", 0.0)
RARE = _kind("rare", "kind", 0.1)
WORD_SHAPE = _kind("word_shape", "word family number", 0.2)
PAIR_BEFORE = _kind("pair_before", "word word family", 0.2)
OPENING = _kind("opening", "word family", 0.2)

_WIDE, _NARROW = 22, 14
WIDE_VALUES = 1 << _WIDE


@register_jitable
def key(kind: int, first: int, second: int, third: int) -> int:
    """Pack a feature into 63 bits, which leaves room for 31 kinds."""
    return ((kind << _WIDE | first) << _WIDE | second) << _NARROW | third & (1 << _NARROW) - 1


@register_jitable
def kind_of(packed: Any) -> Any:
    return packed >> 2 * _WIDE + _NARROW


def fields(packed: int) -> tuple[int, int, int, int]:
    rest, third = divmod(packed, 1 << _NARROW)
    rest, second = divmod(rest, WIDE_VALUES)
    return *divmod(rest, WIDE_VALUES), second, third
