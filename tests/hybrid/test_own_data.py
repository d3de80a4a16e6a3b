"""Parsers trained from bare examples, in the notations that people bring."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, permutations, product

import pytest

import semparse

CITIES = ["Boston", "Denver", "New York", "Dallas", "San Diego", "Miami", "Seattle", "Chicago"]
ROOMS = ["kitchen", "bedroom", "living room", "garage", "hall"]
QUICK = {"calibration_share": 0, "learner.epochs": 6}


def train(pairs, **options):
    return semparse.train(pairs, settings=QUICK, **options)


def sample(pairs, size):
    return random.Random(0).sample(list(pairs), size)


def meanings(parser, *sentences):
    return [parse and parse.meaning for parse in parser.parse_many(sentences)]


@pytest.fixture(scope="module")
def flights():
    def pairs():
        for (start, end), day in product(permutations(CITIES, 2), (3, 12, 25)):
            yield f"flights from {start} to {end}", f"find(origin='{start}', destination='{end}')"
            yield (
                f"to {end} from {start} on July {day}",
                f"find(origin='{start}', destination='{end}', day={day})",
            )
            yield f"cheap flights to {end}", f"find(destination='{end}', sort='price')"
            yield f"weather in {start}", f"weather(city='{start}', unit='celsius')"

    return train(sample(pairs(), 120))


def test_keywords_combine_in_new_ways_and_come_out_in_the_usual_order(flights):
    assert meanings(flights, "Cheap flights to Miami from Denver?", "Flights to Dallas on July 27") == [
        "find(origin='Denver', destination='Miami', sort='price')",
        "find(destination='Dallas', day=27)",
    ]


def test_a_constant_that_no_word_expresses(flights):
    assert meanings(flights, "weather in Dallas") == ["weather(city='Dallas', unit='celsius')"]


def test_new_names_are_copied(flights):
    assert meanings(flights, "flights from Reno to Salt Lake City", "weather in Zürich") == [
        "find(origin='Reno', destination='Salt Lake City')",
        "weather(city='Zürich', unit='celsius')",
    ]


def test_no_alternative_repeats_a_keyword_or_lacks_a_required_one(flights):
    for parse in flights.nbest("flights to Boston to Denver to Miami", k=10):
        for node in parse.tree.nodes():
            labels = [child.label for child in node.children]
            assert len(labels) == len(set(labels))
            assert node.label != "find" or "destination=" in labels


def test_added_names_take_the_quotes_of_the_examples(flights, tmp_path):
    flights.save(tmp_path)
    parser = semparse.load(tmp_path)
    parser.add_entities([("the big apple", "New York"), ("DC", "Washington, D.C.", "city")])
    assert meanings(parser, "flights from DC to the Big Apple") == [
        "find(origin='Washington, D.C.', destination='New York')"
    ]


def test_a_name_with_two_constants_offers_both():
    pairs = [
        (f"{verb} {name}", f"{verb}({name.lower()}_id)")
        for verb in ("show", "hide")
        for name in ("Ash", "Elm", "Oak")
    ]
    names = [(name, f"{name.lower()}_id") for name in ("Ash", "Elm", "Oak")] + [
        ("Fir", "fir_1"),
        ("Fir", "fir_2"),
    ]
    assert {parse.meaning for parse in train(pairs, entities=names).nbest("show fir", 2)} == {
        "show(fir_1)",
        "show(fir_2)",
    }


def test_positional_arguments_in_any_order():
    def pairs():
        for room, colour, level in product(ROOMS, ("red", "blue", "green"), (10, 50, 80)):
            meaning = f"(light {room.replace(' ', '_')} {colour} {level})"
            yield f"make the {room} {colour} at {level} percent", meaning
            yield f"{colour} light in the {room} at {level} percent", meaning
            yield f"{level} percent {colour} in the {room}", meaning

    parser = train(sample(pairs(), 70))
    assert meanings(
        parser, "0.75 percent blue in the dining room", "green light in the hall at -5 percent"
    ) == [
        "(light dining_room blue 0.75)",
        "(light hall green -5)",
    ]


def test_more_positional_arguments_than_are_compiled():
    rng, pairs = random.Random(0), []
    for _ in range(80):
        values = dict(zip("vwxyz", rng.sample(range(99), 5), strict=True))
        spoken = " ".join(f"{key} {values[key]}" for key in rng.sample("vwxyz", 5))
        pairs.append((spoken, f"box({', '.join(map(str, values.values()))})"))
    assert meanings(train(pairs), "z 5 x 3 v 100 y 4 w 2") == ["box(100, 2, 3, 4, 5)"]


def test_lists_grow_and_keep_the_order_of_the_sentence():
    skills = ["c++", "tcp/ip", "python", "sql", "c#", "rust"]
    lists = [names for size in (1, 2, 3) for names in permutations(skills, size)]
    parser = train(
        [(f"who knows {' and '.join(names)}", f"people([{', '.join(names)}])") for names in sample(lists, 60)]
    )
    assert meanings(parser, "Who knows SQL and C++ and rust and TCP/IP?") == [
        "people([sql, c++, rust, tcp/ip])"
    ]


def test_unordered_arguments():
    traits = ["red", "big", "old", "cheap"]
    lists = [names for size in (2, 3) for names in permutations(traits, size)]
    pairs = [
        (f"{' '.join(names)} cars", f"cars(all_of({', '.join(f'is_{n}' for n in sorted(names))}))")
        for names in lists
    ]
    parser = train(pairs, unordered=["all_of"])
    assert meanings(parser, "old red cheap big cars") == ["cars(all_of(is_big, is_cheap, is_old, is_red))"]


@pytest.fixture(scope="module")
def reminders():
    rng = random.Random(0)
    verbs, things = (
        ["buy", "call", "fix", "clean", "paint", "walk", "feed", "sell"],
        ["milk", "mum", "bike", "car", "fence", "dog", "cat", "sofa"],
    )

    def pairs():
        for verb, thing, city in zip(verbs * 6, rng.choices(things, k=48), CITIES * 6, strict=True):
            task = f"{verb} {rng.choice(['the ', 'my ', ''])}{thing}"
            yield f"remind me to {task}", f"[IN:REMIND [SL:TODO {task} ] ]"
            yield f"remind me to {task} in {city}", f"[IN:REMIND [SL:TODO {task} ] [SL:LOCATION {city} ] ]"
            yield f"weather in {city}", f"[IN:GET_WEATHER [SL:LOCATION {city} ] ]"

    return train(sample(pairs(), 80))


def test_free_text_in_brackets(reminders):
    assert meanings(reminders, "Remind me to water the tulips in Denver.") == [
        "[IN:REMIND [SL:TODO water the tulips ] [SL:LOCATION Denver ] ]"
    ]


@pytest.mark.parametrize("text", ["x'), drop(", "a ] [IN:EVIL b", 'say "hi\\', "k=1, j=[2]"])
def test_copied_text_never_becomes_structure(flights, reminders, text):
    for parser, sentence in ((flights, f"weather in {text}"), (reminders, f"remind me to {text}")):
        for parse in parser.nbest(sentence, 10):
            assert parser.language.read(parse.meaning) == parse.tree


def test_numbers_keep_their_wrapping():
    pairs = [
        (f"{count} {kind}s", f"repeat({kind}, {{{count}}})")
        for kind in ("digit", "letter")
        for count in (2, 3, 7)
    ]
    assert meanings(train(pairs), "15 letters") == ["repeat(letter, {15})"]


def test_chinese_without_spaces():
    cities = ["北京", "上海", "广州", "哈尔滨", "成都"]
    pairs = [
        (f"从{start}到{end}的航班", f"flights('{start}', '{end}')") for start, end in permutations(cities, 2)
    ]
    pairs += [(f"{city}天气怎么样？", f"weather('{city}')") for city in cities]
    assert meanings(train(pairs), "从上海到乌鲁木齐的航班。") == ["flights('上海', '乌鲁木齐')"]


def test_deep_meanings_for_few_words_are_learned():
    pairs = [(f"{word}", f"a(b(c(d(e({word}_x)))))") for word in ("one", "two", "three")]
    pairs += [(f"more {word}", f"a(b(c(d(f({word}_x)))))") for word in ("one", "two")]
    assert meanings(train(pairs), "two") == ["a(b(c(d(e(two_x)))))"]


def test_an_underivable_example_is_reported_with_its_reason():
    pairs = [(f"{first} {second}", f"pair({first}, {second})") for first, second in permutations("abcd", 2)]
    pairs += [
        (f"{first} then {second}", f"pair(f(g({first})), pair({second}, {first}))")
        for first, second in ["ab"]
    ]
    with pytest.warns(
        UserWarning, match=r"1 of 13 training examples cannot be derived(.|\n)*too few words(.|\n)*example 13"
    ):
        train(pairs)


def test_a_function_seen_with_one_name_takes_the_others():
    pairs = [(f"show {city}", f"show('{city}')") for city in CITIES] + [("hide Boston", "hide('Boston')")]
    assert meanings(train(pairs), "hide denver", "show el paso") == ["hide('Denver')", "show('El Paso')"]


def test_more_constants_than_words():
    pairs = [("lights on", "set(lights, on, 100, now)"), ("lights off", "set(lights, off, 0, now)")]
    assert meanings(train([*pairs, ("fan on", "set(fan, on, 3, now)")] * 4), "Lights off!") == [pairs[1][1]]


def test_a_large_grammar_is_pruned_by_default():
    words = [first + second for first, second in product("bcdfghjklmn", "aeiouywxzqv")]
    pairs = [
        (f"{word}t {other}t this", f"{word}({other}(it))") for word, other in pairwise(words + words[::7])
    ]
    parser = train(pairs)
    forest = parser.model.forest([parser.tokenizer.sentence("bat cet this")])
    assert forest.keep.sum() < len(forest.keep) / 2
    assert meanings(parser, "bat bet this") == ["ba(be(it))"]


def test_an_example_that_would_be_written_in_another_order_is_reported():
    items = {"tea": "drink", "jam": "spread", "rice": "grain", "salt": "spice"}

    def example(said, written):
        return " ".join(said), f"buy([{', '.join(f'{items[item]}({item})' for item in written)}])"

    pairs = [example(said, sorted(said)) for size in (2, 3) for said in permutations(items, size)]
    with pytest.warns(UserWarning, match=r"1 of 37 training examples(.|\n)*another order(.|\n)*example 37"):
        train([*pairs, example(["rice", "tea"], ["tea", "rice"])])


def test_a_head_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("semparse.scoring.head.MAX_WEIGHTS", 100)
    with pytest.raises(semparse.ModelError, match="the limit is 100 weights"):
        train([(f"show {city}", f"show('{city}')") for city in CITIES])


def test_an_empty_string_is_a_constant():
    pairs = [(f"show {city}", f"show('{city}')") for city in CITIES] + [("show nothing", "show('')")] * 2
    assert meanings(train(pairs), "show nothing", "show miami") == ["show('')", "show('Miami')"]


TIMERS = [(f"timer for {minutes} minutes", f"timer(minutes={minutes})") for minutes in (3, 5, 10, 25)]
TIMERS += [(f"light the {room}", f"light(room='{room}')") for room in ROOMS] + [("stop the timer", "stop()")]
CALLS = [(f"call {name}", f"call(who='{name}')") for name in ("Ann", "Bob", "Cy")]


def test_a_name_for_a_number_stands_wherever_digits_do():
    listed, added = train(TIMERS, entities={"seven": "7"}), train(TIMERS)
    added.add_entities({"seven": "7"})
    for parser in (listed, added):
        assert meanings(parser, "timer for seven minutes") == ["timer(minutes=7)"]


def test_a_new_type_goes_where_its_known_names_went():
    parser = train((TIMERS + CALLS) * 2)
    parser.add_entities([("mum", "Jane Doe", "person"), ("Ann", "Ann", "person")])
    assert meanings(parser, "call mum", "light the mum") == ["call(who='Jane Doe')", "light(room='mum')"]


def test_a_mistyped_type_is_refused_and_adds_nothing():
    parser = train(TIMERS + CALLS, entities=[("Ann", "Ann", "person")])
    with pytest.raises(semparse.DataError, match="did you mean 'person'"):
        parser.add_entities([("dad", "John Doe", "person"), ("mum", "Jane Doe", "persn")])
    assert meanings(parser, "call dad") == ["call(who='dad')"]


def test_a_name_added_to_a_place_of_free_text_is_quoted_like_it():
    parser = train(CALLS)
    parser.add_entities({"mum": "Jane Doe"})
    assert meanings(parser, "call mum") == ["call(who='Jane Doe')"]


def test_training_in_threads_gives_the_seeds_model():
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(train, [TIMERS] * 2))
    assert all(parser.model.head.weight.equal(train(TIMERS).model.head.weight) for parser in together)
