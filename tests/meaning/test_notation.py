from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semparse.errors import MeaningError
from semparse.meaning.distance import edit_distance
from semparse.meaning.language import Language
from semparse.meaning.notation import MAX_DEPTH, quote, unquote
from semparse.meaning.tree import Tree


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("f(a, 'b c', 3)", "call"),
        ("""set(volume=-0.75, tags=[c++, tcp/ip, "it's (so), ok"], none=[], at=now())""", "call"),
        ("repeat(New York, {5}, {2,3}, o'hare, ==(a, b))", "call"),
        ("[a, b]", "call"),
        ('(f a "b (c" (g) ((h x) y) o\'hare)', "sexp"),
        ("(lambda $0:e (and:<t*,t> (state:<s,t> $0) (= $0 1)))", "sexp"),
        ("[IN:GET_WEATHER what's it like in [SL:LOCATION new york ] [SL:EMPTY ] ]", "brackets"),
    ],
)
def test_a_meaning_prints_as_it_was_written(text, notation):
    language = Language.detect([text, "bare"])
    assert language.notation == notation
    assert language.write(language.read(text)) == text


def test_spacing_quotes_and_keyword_order_do_not_change_a_meaning():
    language = Language(unordered=frozenset({"both"}))

    def same(first, second):
        return language.canonical(language.read(first)) == language.canonical(language.read(second))

    assert same(" f ( a ,'b c' , x = 1, y=2, ) ", 'f(a, "b c", y=2, x=1)')
    assert same("both(a, g(b))", "both(g(b), a)")
    assert not same("f(a, b)", "f(b, a)")
    assert not same("f()", "f")


@pytest.mark.parametrize(
    ("notation", "text", "column", "problem"),
    [
        ("call", "f(a, g(b)", 10, "expected ',' or '\\)' but found the end"),
        ("call", "f(a))", 5, "expected the end"),
        ("call", "f(a, 'b)", 6, "never closed"),
        ("call", "f(a,,b)", 5, "expected a function"),
        ("call", "", 1, "expected a function"),
        ("sexp", "(f (g a)", 9, "found the end"),
        ("brackets", "[IN:A [SL:B x ]", 16, "found the end"),
        ("call", "f(" * 5000, 2 * MAX_DEPTH + 1, "nests deeper"),
    ],
)
def test_a_malformed_meaning_is_reported_with_its_column(notation, text, column, problem):
    with pytest.raises(MeaningError, match=problem) as caught:
        Language(notation).read(text)
    assert caught.value.column == column


@given(st.text(), st.sampled_from(["call", "sexp"]), st.sampled_from("'\""))
def test_quoted_text_stays_one_constant(text, notation, mark):
    language, tree = Language(notation), Tree("f", (Tree(quote(text, mark)),))
    assert language.read(language.write(tree)) == tree
    assert unquote(tree.children[0].label) == text


@cache
def forest_distance(first, second):
    """The textbook recursion on the rightmost roots."""
    if not first or not second:
        return sum(len(list(tree.nodes())) for tree in first + second)
    (*rest, last), (*others, other) = first, second
    return min(
        forest_distance((*rest, *last.children), second) + 1,
        forest_distance(first, (*others, *other.children)) + 1,
        forest_distance(tuple(rest), tuple(others))
        + forest_distance(last.children, other.children)
        + (last.label != other.label),
    )


LABELS = st.sampled_from(["a", "bb", "ab"])
TREES = st.recursive(
    st.builds(Tree, LABELS, st.just(())),
    lambda trees: st.builds(Tree, LABELS, st.lists(trees, min_size=1, max_size=2).map(tuple)),
    max_leaves=5,
)


@given(TREES, TREES, LABELS)
def test_edit_distance_equals_the_recursive_definition(first, second, top):
    for pair in [
        (first, second),
        (Tree(top, (first,)), Tree(top, (second,))),
        (Tree(top, (first, first)), Tree(top, (first, second))),
        (Tree(top, (second, first, first)), Tree(top, (second, first))),
        (first, Tree(top, (second, first))),
    ]:
        assert edit_distance(*pair) == forest_distance(pair[:1], pair[1:])


@pytest.mark.parametrize(
    ("typed", "meant", "notation"),
    [
        (
            "meet(who=[‘José’, ‘O’Hara’], day=’next week’)",
            "meet(who=['José', 'O’Hara'], day='next week')",
            "call",
        ),
        ("(say “a (b” “c”:text)", '(say "a (b" "c":text)', "sexp"),
        ("say('the “best” one', o’hare)", "say('the “best” one', o’hare)", "call"),
        ("[SAY the “best” one ]", "[SAY the “best” one ]", "brackets"),
    ],
)
def test_curly_quotes_around_a_constant_are_quotes(typed, meant, notation):
    language = Language(notation)
    assert language.write(language.read(typed)) == meant
