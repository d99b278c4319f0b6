"""The report in a browser that is offline."""

import json
import re
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest
from mazes_to_draw import HEADINGS_AND_PRIZES, report_without_figures
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader
from world_files import structure, write_nbt

import malmaze
from malmaze.analysis import page_data

NAME = "<img src=x onerror=alert(1)></script>{{7*7}}"
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def opened(browser):
    """Opens a page. No test may meet an error in it, or a request for anything but a file."""
    troubles, context = [], browser.new_context(offline=True, has_touch=True)

    def open_page(path, size=None):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda each: each.url.startswith(("data:", "file:")) or troubles.append(each.url))
        page.set_viewport_size(size or {"width": 1280, "height": 800})
        page.goto(Path(path).resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert not troubles


@pytest.fixture(scope="module")
def level5(tmp_path_factory):
    training = malmaze.solve("level5")
    return training, malmaze.report(training, out=tmp_path_factory.mktemp("level5"))


@pytest.fixture(scope="module")
def two_trainings(tmp_path_factory):
    maze = replace(malmaze.load("level3"), name=NAME)
    trainings = [malmaze.solve(maze, "q", epsilon=epsilon) for epsilon in (0.01, 0.2)]
    return trainings, report_without_figures(*trainings, out=tmp_path_factory.mktemp("two"))


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    rates = {
        "epsilon": [0.01, 0.05, 0.1, 0.2],
        "alpha": [0.05, 0.1, 0.25, 0.5, 1],
        "gamma": [0.25, 0.5, 0.75, 1],
    }
    sweep = malmaze.sweep("level3", **rates, seeds=6, jobs=1)
    return sweep, malmaze.report(sweep, out=tmp_path_factory.mktemp("grid"))


def text_of(page, name):
    return page.locator(f"output[name={name}]").first.inner_text()


def step_starts(page, style="*"):
    paths = page.locator(".player").first.locator(f".taken > {style}").all()
    return {
        (int(x), int(z)) for each in paths for x, z in re.findall(r"M(\S+) (-?\d+)", each.get_attribute("d"))
    }


def agent_place(page):
    return tuple(map(int, re.findall(r"-?\d+", page.locator(".agent").first.get_attribute("transform"))[:2]))


def test_stepping_through_the_route_shows_why_it_waits(opened, level5):
    training, path = level5
    page, step = opened(path), training.actions.index("wait")
    assert step_starts(page, ".wait") == {
        (x, z) for (x, _, z), action in zip(training.path, training.actions, strict=False) if action == "wait"
    }
    assert step_starts(page, ".leap") and "between 46 and 48" in page.inner_text(".heights")
    page.fill("[name=step]", str(step))
    frame = page.get_attribute(".first-person img", "src")
    page.focus("[name=forward]")
    page.keyboard.press("Enter")
    x, y, z = training.path[step + 1]
    assert text_of(page, "moment").startswith(
        f"Step {step + 1}: wait, reward -1 ({-step - 1} so far). At x {x}, z {z}, height {y}. A zombie is at"
    )
    drawn = page.eval_on_selector_all(
        ".zombies rect", "all => all.map(r => r.getBBox()).map(b => [b.x + b.width / 2, b.y + b.height / 2])"
    )
    assert [(round(x), round(z)) for x, z in drawn] == [
        (x, z) for x, _, z in training.sketch.zombies_at(step + 1)
    ]
    assert page.get_attribute(".first-person img", "src") != frame
    assert step_starts(page) == {(x, z) for x, _, z in training.path[: step + 1]}


def test_play_goes_to_the_end_and_stops(opened, two_trainings):
    (training, _), path = two_trainings
    page = opened(path).locator(".player").first
    page.locator("[name=step]").fill(str(len(training.actions) - 2))
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output[name=moment]")).to_contain_text(f"{training.reward:g} so far")
    expect(page.locator("[name=play]")).to_have_text("Play")


def test_every_death_is_in_the_picture_with_its_cause(opened, level5):
    training, path = level5
    page = opened(path)
    runs = page.evaluate("""() => {
        const { run, outcome } = document.querySelector(".player").elements;
        return Array.from({ length: run.max }, (_, index) => {
            run.value = index + 1;
            run.dispatchEvent(new Event("input", { bubbles: true }));
            return outcome.value;
        });
    }""")
    left, top, width, depth = map(float, page.locator(".board").first.get_attribute("viewBox").split())
    causes = {"hazard": "died (lava)", "zombie": "was caught by a zombie", "goal": "reached a goal"}
    ends = [training.path_of(number)[-1] for number in range(1, training.runs + 1)]
    assert any(not training.sketch.area.holds(x, z) for x, _, z in ends)
    for number, (text, run, (x, y, z)) in enumerate(zip(runs, training.history, ends, strict=True), 1):
        assert left < x < left + width and top < z < top + depth
        assert text == (
            f"Run {number} of {training.runs} {causes[run.ending]} at step {len(run.moves)}, "
            f"at x {x}, z {z}, height {y}, with reward {run.reward:g}."
        )
    assert page.locator(".first-person").is_hidden()


def test_the_route_in_words_is_the_route_drawn(opened):
    training = malmaze.solve("level3")
    page, said = opened(report_without_figures(training, out="page.html")), []
    assert step_starts(page) == {(x, z) for x, _, z in training.path[:-1]}
    for step, (x, _, z) in enumerate(training.path[1:], 1):
        page.fill("[name=step]", str(step))
        said.append(re.match(r"Step \d+: ([\w-]+)", text_of(page, "moment"))[1])
        assert agent_place(page) == (x, z)
    words = [each.partition(" x") for each in page.inner_text("dd").split(", ")]
    assert said == [name for name, _, times in words for _ in range(int(times or 1))]


def test_after_back_the_slider_and_the_picture_agree(opened, two_trainings):
    (training, _), path = two_trainings
    page = opened(path)
    Path("other.html").write_text("elsewhere")
    page.fill("[name=run]", "81")
    page.goto(Path("other.html").resolve().as_uri())
    page.go_back()
    if page.is_checked("[value=route]"):
        assert text_of(page, "outcome").startswith("The learned route")
        page.check("[value=run]")
    number = int(page.input_value("[name=run]"))
    assert text_of(page, "outcome").startswith(f"Run {number} of")
    assert agent_place(page) == training.path_of(number)[-1][::2]


def test_a_cell_gives_its_exact_values_by_tap_pointer_and_keyboard(opened, two_trainings):
    (training, _), path = two_trainings
    page = opened(path, PHONE)
    lookup = page.locator(".lookup").first
    board = lookup.locator(".board")
    cell = board.bounding_box()["width"] / training.sketch.area.width

    def check(x, z):
        (row,) = (row for (position, _), row in training.q_table.items() if position[::2] == (x, z))
        assert list(map(float, lookup.locator("td").all_inner_texts())) == pytest.approx(row, abs=1e-6)
        assert training.maze.action_names[row.index(max(row))] in text_of(page, "best")

    board.hover(position={"x": 3.5 * cell, "y": 2.5 * cell})
    check(3, 2)
    board.tap(position={"x": 2.5 * cell, "y": 3.5 * cell})
    check(2, 3)
    lookup.get_by_label("z", exact=True).press("ArrowUp")
    check(2, 4)
    lookup.get_by_label("x", exact=True).fill("0")
    assert "has no values" in text_of(page, "best")


@pytest.mark.parametrize("size", [None, PHONE])
def test_two_trainings_are_told_apart_and_summed_up(opened, two_trainings, size):
    trainings, path = two_trainings
    page = opened(path, size)
    headings = page.locator("h2").all_inner_texts()
    assert page.inner_text("h1") == NAME
    assert [each.partition(" on ")[0] for each in headings] == [
        "q, ε 0.01, α 0.1, γ 1",
        "q, ε 0.2, α 0.1, γ 1",
    ]
    summary = page.locator(".sortable").first
    assert summary.get_by_role("link").all_inner_texts() == headings
    assert summary.locator("td").first.inner_text() == f"{trainings[0].reward:g}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_screen_reader_finds_a_name_on_every_control_and_picture(opened, level5):
    page = opened(level5[1], PHONE)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tree = page.locator("main").aria_snapshot()
    named = re.findall(r'- (slider|button|radio|spinbutton|img|region)( ")?', tree)
    assert {role for role, _ in named} == {"slider", "button", "radio", "spinbutton", "img", "region"}
    assert all(name for _, name in named) and tree.count("- status") == 3


def test_the_ranking_shows_all_its_rows_and_sorts(opened, grid):
    sweep, path = grid
    page = opened(path)
    assert page.inner_text("caption").startswith("All 80 settings")
    assert page.eval_on_selector(".wide", "each => each.scrollHeight <= each.clientHeight")
    page.get_by_role("button", name="last 10 runs").press("Enter")
    column = [float(each) for each in page.locator("td:last-child").all_inner_texts()]
    assert column == sorted(round(row.last_runs_reward, 1) for row in sweep.results)
    for _ in range(2):
        page.get_by_role("button", name="runs to optimum").click()
    assert page.inner_text("[aria-sort=descending]") == "runs to optimum"
    assert page.locator("tbody tr").first.locator("td").nth(7).inner_text().startswith("never")


def test_a_print_has_every_column_and_the_legends_colours(opened, grid):
    sweep, path = grid
    page = opened(path)
    header, last = page.locator("thead th").all_inner_texts(), page.locator("tbody tr").last.inner_text()
    pages = PdfReader(BytesIO(page.pdf(format="A4", margin=dict.fromkeys(("left", "right"), "2cm")))).pages
    text = "".join("".join(each.extract_text().split()) for each in pages).replace("ﬁ", "fi")
    assert text.count("".join("".join(header).split())) > 1 and "".join(last.split()) in text
    fills = re.findall(
        rb"([\d.]+) ([\d.]+) ([\d.]+) rg", b"".join(each.get_contents().get_data() for each in pages)
    )
    printed = {"#" + bytes(round(255 * float(part)) for part in fill).hex() for fill in fills}
    assert printed >= {sweep.sketch.colours[tile] for tile in sweep.sketch.meanings}
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 642, "height": 900})  # A4 less the margins
    assert page.eval_on_selector("table", "each => each.getBoundingClientRect().right <= innerWidth")


def test_the_player_shows_headings_and_prizes(opened):
    page = opened(report_without_figures(malmaze.solve(HEADINGS_AND_PRIZES), out="page.html"))
    assert "facing south. 2 of 2 prizes" in text_of(page, "moment") and step_starts(page, ".turn")
    assert page.locator(".collected rect").count() == 2
    page.fill("[name=step]", "1")
    assert text_of(page, "moment").startswith("Step 1: turn-left")
    assert "facing east. 0 of 2 prizes" in text_of(page, "moment")
    assert page.get_attribute(".agent", "transform").endswith("rotate(0)")


def data_of(path):
    return json.loads(
        re.search(r'<script type="application/json">(.*?)</script>', path.read_text("utf-8"))[1]
    )


def test_a_fall_is_named_as_the_cause():
    blocks = {(x, y, z): "stone" for x in range(5) for y, z in ((0, 0), (0, 1), (30, 0))}
    bridge = write_nbt(Path("bridge.nbt"), structure(blocks, (5, 34, 2)))
    training = malmaze.solve(bridge, "q", runs=10, start=(0, 31, 0), goal=(4, 31, 0))
    endings = {run["ending"] for run in data_of(report_without_figures(training, out="page.html"))["runs"]}
    assert "died (a fall of 30 blocks)" in endings


def test_a_long_training_keeps_spaced_runs_and_its_milestones(monkeypatch):
    monkeypatch.setattr(page_data, "_MOST_RUNS", 10)
    training = malmaze.solve("level1", "q", runs=1000)
    numbers = [run["number"] for run in data_of(report_without_figures(training, out="page.html"))["runs"]]
    assert len(numbers) <= 13 and {1, 501, training.first_optimal_run, 1000} <= set(numbers)
