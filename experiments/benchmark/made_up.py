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


def conjunctions(parts: int, lambdas: bool) -> list[Example]:
    """Thirty meanings with one to three parts, and one with `parts`. Each part takes two words."""
    rng, made = random.Random(0), []
    for count in [*rng.choices((1, 2, 3), k=30), parts]:
        pairs = [(word(number, "t"), word(rng.randrange(50), "x")) for number in rng.sample(range(50), count)]
        if lambdas:
            meaning = f"(lambda $0 e (and {' '.join(f'({key} $0 {value})' for key, value in pairs)}))"
        else:
            meaning = f"find({', '.join(map('='.join, pairs))})"
        made.append(Example(" ".join(map(" ".join, pairs)), meaning))
    return made
