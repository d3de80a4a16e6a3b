import pytest
from hypothesis import given
from hypothesis import strategies as st

from semparse.data.tokens import MAX_TOKENS, Tokenizer
from semparse.errors import SentenceError


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("What’s the size of St. Paul?", "what 's the size of st paul"),
        ("  CAFÉ\u00a0Zu\u0308rich,\tStraße!! ", "cafe zurich strasse"),
        ("play “Hey Jude”", 'play " hey jude "'),
        ("ＡＢＣ １０ｐｍ？", "abc 10 pm"),
        ("from −0.75 to 1,000 in 3-4 days at 10:30.", "from -0.75 to 1,000 in 3 - 4 days at 10:30"),
        ("add .5 to v1.2.", "add .5 to v 1.2"),
        ("\ufeffzero\u200bwidth", "zero width"),
    ],
)
def test_text_as_typed(typed, clean):
    assert Tokenizer().sentence(typed).tokens == tuple(clean.split())


def test_segmented_training_text_teaches_the_words_of_unspaced_text():
    tokenizer = Tokenizer.fit(["火星 有 几 颗 卫星", "最大 的 行星 是 什么"], names=["海王星"])
    assert tokenizer.phrase("海王星有几颗卫星？") == ("海王星", "有", "几", "颗", "卫星")
    thai = Tokenizer.fit(["ดาว ดวง ไหน ใหญ่ ที่สุด"])
    assert thai.phrase("ดาวไหนใหญ่ที่สุด") == ("ดาว", "ไหน", "ใหญ่", "ที่สุด")


def test_unsegmented_training_text_is_read_by_character():
    assert Tokenizer.fit(["火星有几颗卫星"]).phrase("卫星 2颗") == ("卫", "星", "2", "颗")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "no words"),
        (" ?! ", "no words"),
        ("a " * (MAX_TOKENS + 1), "101 tokens"),
        ("a" * 10**7, "characters"),
    ],
    ids=range(4),
)
def test_refusals(text, problem):
    with pytest.raises(SentenceError, match=problem):
        Tokenizer().sentence(text)


@given(st.text(st.characters(exclude_characters="\ufffd"), max_size=30))
def test_offsets_point_at_the_tokens(text):
    sentence = Tokenizer().sentence(f"x {text}")
    assert all(sentence.tokens)
    assert [edge for span in sentence.offsets for edge in span] == sorted(
        edge for span in sentence.offsets for edge in span
    )
    assert sentence.typed(0, 1) == "x"
