"""The bundled demo: model-written questions about the solar system, in the formats that users bring."""

from hashlib import sha256
from pathlib import Path

from semparse.data.corpus import Corpus, Domain, Split
from semparse.data.files import read_entities, read_examples
from semparse.domains import Executor
from semparse.domains.functions import function_executor

FOLDER = Path(__file__).parent


def load_demo() -> Corpus:
    train, test, entities = paths = [FOLDER / name for name in ("train.tsv", "test.tsv", "entities.csv")]
    return Corpus(
        [Split(read_examples(train), read_examples(test))],
        Domain(read_entities(entities), unordered=("both",), executor="demo"),
        {f"demo/{path.name}": sha256(path.read_bytes()).hexdigest() for path in paths},
    )


def load_executor() -> Executor:
    from semparse.domains.demo import solar_system

    return function_executor(solar_system)
