import html
import re
import shlex
from dataclasses import replace

import pytest
from commands import result
from playwright.sync_api import sync_playwright

import malmaze

NAME = "<img src=x onerror=alert(1)></script>{{7*7}}"


@pytest.fixture
def page(chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield browser.new_context(offline=True).new_page()
        browser.close()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_works_offline_and_its_slider_shows_each_run(page, width):
    training = malmaze.solve(replace(malmaze.load("level3"), name=NAME))
    path = malmaze.report(training, malmaze.sweep("level3", alpha=[0.1, 0.5], seeds=10), out="page.html")
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("data:", path.resolve().as_uri())) or troubles.append(request.url)
        ),
    )
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(path.resolve().as_uri())
    assert page.inner_text("h1") == f"{NAME}, level3"
    assert page.locator("tbody tr").count() == 2
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 7
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(
        "[...document.querySelectorAll('.ranking')].every(r => r.scrollWidth <= r.clientWidth)"
    )
    assert page.inner_text("output").startswith(f"Run {training.first_optimal_run} of")
    for number in (1, 8, training.runs):
        page.fill("input[type=range]", str(number))
        run = training.history[number - 1]
        cells = training.maze.transitions.trace(run.start, run.moves)
        assert page.locator("polyline").first.get_attribute("points") == " ".join(
            f"{x},{z}" for x, _, z in cells
        )
        assert re.fullmatch(
            rf"Run {number} of {training.runs} .* reward {run.reward:g}", page.inner_text("output")
        )
    assert not troubles


@pytest.mark.parametrize(
    "command",
    [
        "solve level4 --agent sarsa --runs 9 --seed 3 --alpha 0.5 --slip 0.1",
        "solve gridworld --epsilon 1 --runs 50",
        "sweep level2 --agent explorer,q --gamma 0.5,1 --seeds 3 --runs 150 --sight 1",
    ],
)
def test_the_command_on_the_page_gives_the_same_result(command):
    first = result(*command.split(), "--out", "first")
    shown = re.search(r"<code>malmaze (.*?)</code>", malmaze.report("first").read_text(encoding="utf-8"))[1]
    assert result(*shlex.split(html.unescape(shown))) == first
