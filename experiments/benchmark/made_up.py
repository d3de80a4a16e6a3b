"""Made-up corpora of any size, on which no setting was tuned."""

import random

from semparse.data.corpus import Entity, Example


def word(number: int, ending: str) -> str:
    return "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number)) + ending


def corpus(examples: int, tokens: int, productions: int) -> list[Example]:
    """Each sentence names one to three nested functions and a value, among filler words."""
    rng, made = random.Random(0), []
    for number in range(examples):
        functions = [number % productions, *rng.choices(range(productions), k=rng.randrange(3))]
        value = word(rng.randrange(50), "x")
        words = [*(word(function, "t") for function in functions), value]
        while len(words) < tokens:
            words.insert(rng.randrange(len(words) + 1), word(rng.randrange(30), "s"))
        meaning = "".join(f"f{function}(" for function in functions) + value + ")" * len(functions)
        made.append(Example(" ".join(words), meaning))
    return made


def names(count: int) -> list[Entity]:
    """Each starts with one of the corpora's filler words."""
    return [
        Entity(f"{word(number % 30, 's')} {word(number, 'z')}", word(number, "z")) for number in range(count)
    ]
