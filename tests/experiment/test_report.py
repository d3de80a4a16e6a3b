import os
import shutil

import pytest

from semparse.evaluate.metrics import Tally
from semparse.experiment import report
from semparse.experiment.folder import RunFolder
from semparse.experiment.outcomes import Outcome, pool
from tests.experiment.toy import MARKUP, held_out, run_here

QUIET = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run_here(folder, *held_out(folder))
    return folder


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on the PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = [
        *QUIET.split(),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
    ]
    for flag in flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def select(browser, finished):
    browser.get((finished / "report.html").as_uri())
    yield lambda query: [each for each in browser.find_elements("css selector", query) if each.is_displayed()]
    assert browser.get_log("browser") == []


def test_the_page_shows_the_run(select, browser):
    assert select(".score")[0].text == "46.2"
    assert len(select("svg")) == 3 and select("#features td")
    assert [word.text for word in select(".error th")][:3] in (
        ["weather", "in", "quito"],
        ["hotels", "in", "oslo"],
    )
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_errors_are_searched_and_filtered(select):
    assert len(select(".error")) == 4
    select("#search")[0].send_keys("COUNT oslo")
    assert [each.text for each in select(".sentence")] == ["hotels in oslo"]
    select("button[value=refused]")[0].click()
    assert (select(".error"), select("#shown")[0].text) == ([], "0")


def test_users_text_stays_text(select, browser):
    assert MARKUP in [each.text for each in select(".sentence")]
    assert browser.find_elements("css selector", "img, b") == []
    assert browser.title == "semparse: hybrid + mira on train.json"


def test_the_page_is_bounded_for_a_large_test_set(finished):
    folder = RunFolder.open(finished)
    fold = folder.result(0)
    fold.outcomes *= 3000
    page = report.render(folder.record, pool([fold]), [fold])
    assert page.count("<details") == report.MOST_ERRORS and len(page) < 600_000


def outcome(confidence, right, tokens=3):
    verdict = {"exact": Tally(right, int(confidence is not None), 1)}
    return Outcome("words", "gold", confidence and "meaning", confidence, verdict, None, tokens)


def test_coverage_counts_unparsed_sentences_and_keeps_ties_together():
    outcomes = [outcome(0.5, 1), outcome(0.9, 1), outcome(0.5, 0), outcome(None, 0)]
    assert report.precision_by_coverage(outcomes, "exact") == [(25, 100), (75, pytest.approx(200 / 3))]


def test_bands_of_length_hold_every_sentence_once():
    bands = report.length_bands([outcome(1, 1, tokens) for tokens in [9, 1, 2, 2, *[4] * 16]])
    assert {name: len(band) for name, band in bands.items()} == {"1–2": 3, "4–9": 17}
