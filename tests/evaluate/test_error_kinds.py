import pytest

from semparse.evaluate.error_kinds import error_kind
from semparse.meaning.language import Language


@pytest.mark.parametrize(
    ("predicted", "gold", "kind"),
    [
        ("both(b, 'a')", "both(a, b)", None),
        (None, "f(a)", "no parse"),
        ("f(g(a))", "f(g(b))", "wrong value"),
        ("f(h(a))", "f(g(b))", "wrong function"),
        ("f(a)", "f(f(a))", "missing function"),
        ("f(g(a))", "f(a)", "extra function"),
        ("g(f(a))", "f(g(a))", "wrong structure"),
        ("f(b, a)", "f(a, b)", "wrong structure"),
        ("(lambda $1 e (and (g $1) (f $1)))", "(lambda $0 e (and (f $0) (g $0)))", None),
        ("(lambda $1 e (f $1))", "(lambda $0 e (and (f $0) (g $0)))", "missing function"),
        ("(lambda $1 e (f a $1))", "(lambda $0 e (f $0 a))", "wrong structure"),
        ("(lambda $0 e (and (f $0) (h $0)))", "(lambda $0 e (or (f $0) (h $0)))", "wrong structure"),
    ],
)
def test_kinds(predicted, gold, kind):
    language = Language.detect([gold], ["both"])
    assert error_kind(predicted and language.read(predicted), language.read(gold), language) == kind
