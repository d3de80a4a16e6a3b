import json

import pytest

from semparse.domains import builtin_executor
from semparse.errors import ExecutionError
from semparse.meaning.language import Language


@pytest.fixture(scope="module")
def answer(public_data):
    execute = builtin_executor("geoquery")
    return lambda query: execute(Language().read(query))


def test_every_reference_answer(answer, oracle):
    rows = [json.loads(line) for path in oracle.glob("*.jsonl") for line in path.read_text().splitlines()]
    assert len(rows) == 1880
    assert [row["id"] for row in rows if json.dumps(answer(row["funql"])) != json.dumps(row["answer"])] == []


def test_long_chains_do_not_blow_up(answer):
    chain = "loc_2(loc_1(" * 40 + "state(all)" + "))" * 40
    assert answer(f"answer(count(state({chain})))") == [51]
    with pytest.raises(ExecutionError, match="more than"):
        answer(f"answer(sum(area_1({chain})))")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("stateid('narnia')", [["stateid", "narnia"]]),
        ("count(unknown(state(all)))", []),
        ("state(all, all)", []),
        ("sum(len(state(all)))", [0]),
        ("population_1(cityid('springfield', _))", [100054]),
        ("count(loc_1(cityid('springfield', _)))", [5]),
        ("count(exclude(city(all), cityid('springfield', _)))", [382]),
        ("intersection(city(all), cityid('springfield', _))", [["cityid", "springfield", "il"]]),
        ("intersection(cityid('springfield', _), city(all))", [["cityid", "springfield", "il"]]),
    ],
)
def test_rules_that_the_reference_answers_leave_out(answer, query, expected):
    assert answer(f"answer({query})") == expected


@pytest.mark.parametrize("query", ["sum(state(all))", "most(population_1(state(all)))"])
def test_ill_typed_arithmetic_raises(answer, query):
    with pytest.raises(ExecutionError):
        answer(f"answer({query})")
