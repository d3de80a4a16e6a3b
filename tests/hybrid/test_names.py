import json

from semparse.hybrid.grammar.names import MAX_READINGS, Mention, Names
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree

YORK = ("new", "york")


def test_a_name_is_quoted_as_each_of_its_groups_quotes_and_survives_saving():
    names = Names(Language())
    names.marks["city"] = "'"
    names.add(YORK, Tree("nyc"), ("city", "place"))
    names.add(YORK, Tree('"nyc"'), ("city",))
    names.add(YORK, Tree("ny"), ("place",))
    for each in (names, Names.restore(json.loads(json.dumps(names.state())), Language())):
        assert list(each.starting_at(("in", *YORK), 1)) == [
            Mention(1, 3, "city", Tree("'nyc'")),
            Mention(1, 3, "place", Tree("nyc")),
            Mention(1, 3, "place", Tree("ny"), 1),
        ]
        assert each.readings == {"city": 1, "place": 2}


def test_a_constants_groups_follow_later_names():
    names = Names(Language())
    names.add(YORK, Tree("'nyc'"), ("city",))
    assert names.groups_by_constant() == {Tree("nyc"): ("city",)}
    names.add(("gotham",), Tree("nyc"), ("place", "city"))
    assert names.groups_by_constant() == {Tree("nyc"): ("city", "place")}


def test_a_phrase_keeps_its_first_readings():
    names = Names(Language())
    for number in range(3 * MAX_READINGS):
        names.add(("springfield",), Tree(f"c{number}"), ("city",))
    found = [mention.constant.label for mention in names.starting_at(("springfield",), 0)]
    assert found == [f"c{number}" for number in range(MAX_READINGS)]
