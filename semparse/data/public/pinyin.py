"""Segmented Chinese as toneless pinyin, one token for each word."""

from functools import cache


def to_pinyin(text: str) -> str:
    return " ".join(map(_word, text.split()))


@cache
def _word(word: str) -> str:
    from pypinyin import lazy_pinyin

    # In these corpora 长 always means "long" (chang), but pypinyin reads 最长 and 多长 with "zhang".
    return "".join(lazy_pinyin(word.replace("长", "常")))
