"""A game that differs from the rules, or is awkward, and the ticks that known ground takes."""

import logging
import time
from itertools import islice
from pathlib import Path

import pytest
from clients import free_port, stand_in
from mazes import maze_of
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission

import malmaze
from malmaze.agent.live import mission_driver
from malmaze.agent.live.environment import LiveEnvironment
from malmaze.agent.live.mapped import MappedCourse
from malmaze.experiments import live_estimate
from malmaze.minecraft.host import Host
from malmaze.minecraft.standin import server
from malmaze.minecraft.standin.awkward import WAYS, Awkward
from malmaze.missions.engine.game import Game
from malmaze.missions.model.simulator import Simulator

FAST = {"tick_ms": 2}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(mission_driver, "_PATIENT_SECONDS", 0.05)


@pytest.fixture
def changed_game(monkeypatch):
    def change(old, new):
        parse = server.parse_xml
        monkeypatch.setattr(server, "parse_xml", lambda line, name: parse(line.replace(old, new), name))

    return change


@pytest.mark.parametrize(
    ("rows", "old", "new", "reward", "message"),
    [
        (
            ["S~G", "..."],
            b'type="lava"/>',
            b'type="stone"/>',
            98,
            "with 'lava' and pay -100, but the game went on",
        ),
        (
            ["S^G"],
            b'"-20"',
            b'"-30"',
            68,
            "walk-east from [0, 46, 0]: the rules go on at [1, 46, 0] and pay -20",
        ),
        (["S.G"], b'description="goal"', b'description="won"', 98, "but the game ended it with 'won'"),
        (["S..G"], b'x="0.5" y="46"', b'x="1.5" y="46"', 98, "at the start: the rules have [0, 46, 0]"),
    ],
    ids=["no lava", "dearer trap", "other ending", "other start"],
)
def test_the_learner_is_told_what_the_game_did(client, changed_game, rows, old, new, reward, message):
    changed_game(old, new)
    training = malmaze.solve(maze_of(rows), "q", runs=25, alpha=1, live=client, out="run", **FAST)
    assert training.reward == reward and message in training.differences[0]
    assert (training.optimum, training.proved) == (None, False)
    assert message in malmaze.describe(malmaze.read_folder("run"))


def test_the_explorer_goes_round_a_wall_that_the_map_lacks_and_resumes(client, changed_game, monkeypatch):
    changed_game(
        b"</DrawingDecorator>", cuboid(1, 46, 0, 1, 48, 0, "stone").encode() + b"</DrawingDecorator>"
    )
    maze = maze_of(["S.G", "..."])
    malmaze.solve(maze, runs=1, live=client, out="run", **FAST)
    whole = malmaze.solve(maze, live=client, **FAST)
    resumed = malmaze.resume("run", runs=100)
    assert (resumed.reward, resumed.proved) == (96, False)
    assert (resumed.history, resumed.differences) == (whole.history, whole.differences) and whole.differences


def test_a_start_that_is_always_elsewhere_stands_though_the_client_is_busy(client, changed_game, monkeypatch):
    monkeypatch.setitem(server._RESET_SECONDS, False, 0.1)
    changed_game(b'x="0.5" y="46"', b'x="1.5" y="46"')
    assert malmaze.solve(maze_of(["S..G"]), runs=1, live=client, **FAST).history[0].start == (1, 46, 0)


def test_saved_runs_are_not_simulated_again(client, monkeypatch):
    first = malmaze.solve("level5", "q", runs=5, sight=1, slip=0.2, live=client, out="run", **FAST)
    monkeypatch.setattr(live_estimate, "_rehearse", lambda *_: live_estimate._Estimate(0, True))
    steps, advance = [], Simulator.advance
    monkeypatch.setattr(Simulator, "advance", lambda *given: steps.append(1) or advance(*given))
    monkeypatch.setattr("malmaze.experiments.results.evaluate", lambda *_: ([], [], None, {}))
    resumed = malmaze.resume("run", runs=8)
    assert len(steps) == resumed.steps - first.steps
    assert resumed.history == malmaze.solve("level5", "q", runs=8, sight=1, slip=0.2).history


@pytest.mark.parametrize("way", [*WAYS, "all"])
def test_an_awkward_client_changes_nothing(way):
    options = {"level": "level5" if way in ("mobs", "all") else "level4", "runs": 8, "slip": 0.1, "seed": 1}
    with stand_in(awkward=[way]) as address:
        live = malmaze.solve(**options, live=address, **FAST)
    assert live.history == malmaze.solve(**options).history and not live.differences


@pytest.mark.parametrize(("movement", "hides_falls"), [("", False), ("", True), (' autoFall="true"', False)])
def test_with_no_map_it_loses_no_reward_and_doubles_none(movement, hides_falls, monkeypatch):
    def unless_falling(_, game, observation):
        is_shown = game.player.on_ground or b"CommandsSince" in (observation or b"")
        return [observation] if observation and is_shown else []

    if hides_falls:  # then counting the observations does not tell at which tick the body landed
        monkeypatch.setattr(Awkward, "observations", unless_falling)
    prize = '<Block type="wool" reward="7" behaviour="oncePerBlock"/></RewardForTouchingBlockType>'
    # The way leads west, since two pushes to the east in a row would bring the agent onto the next prize.
    drawing = cuboid(-5, 4, -1, 1, 7, 1, "bedrock") + cuboid(-4, 4, 0, 0, 7, 0, "air")
    drawing += block(0, 4, 0, "stone") + cuboid(-2, 3, 0, -1, 3, 0, "wool") + block(-4, 3, 0, "gold_block")
    parts = {
        "handlers": GOAL_AND_LAVA.replace("</RewardForTouchingBlockType>", prize),
        "movement": f"<DiscreteMovementCommands{movement}/>",
        "start": 'x="0.5" y="5" z="0.5"',
    }
    Path("pig.xml").write_text(mission(drawing + '<DrawEntity x="9.5" y="4" z="9.5" type="Pig"/>', **parts))
    with stand_in(awkward=["all"]) as address:
        live = malmaze.solve("pig.xml", "q", runs=6, live=address, **FAST)
    simulator = Simulator(maze := malmaze.load(mission(drawing, **parts)))
    letters = [action.letter for action in maze.actions]
    for number, run in enumerate(live.history, 1):
        simulator.reset()
        steps = [simulator.step(letters.index(letter)) for letter in run.actions]
        told = [(each.state.position, each.reward) for each in live.steps_of(number)]
        assert told == [(after.position, reward) for after, reward, *_ in steps]
    assert live.optimum is None


class Eastward:
    def __init__(self, rules, settings):
        self.east = [action.name for action in rules.actions].index("walk-east")

    def act(self, observation):
        return self.east

    def learn(self, before, action, reward, after):
        assert after.position[0] == before.position[0] + 1


def test_observations_that_pile_up_while_the_agent_is_stalled_are_not_taken_for_a_result(monkeypatch):
    send = Host.send

    def stalled_send(host, commands):
        time.sleep(0.1)  # fifty ticks, as when the machine is busy
        send(host, commands)
        time.sleep(0.03)

    drawing = cuboid(-9, 3, -9, 9, 3, 9, "stone") + block(8, 3, 8, "gold_block")
    Path("pig.xml").write_text(mission(drawing + '<DrawEntity x="30.5" y="4" z="9.5" type="Pig"/>'))
    monkeypatch.setattr(Host, "send", stalled_send)
    with stand_in() as address:
        live = malmaze.solve("pig.xml", Eastward, runs=1, goal="3,0", live=address, **FAST)
    assert live.path_of(1) == [(x, 4, 0) for x in range(4)]


@pytest.mark.parametrize("level", ["level3", "level4", "level5"])
def test_known_ground_takes_under_a_tick_an_action(client, monkeypatch, level):
    """Only ticks with something to do are counted, since the others depend on the machine."""
    route, ticks, tick = malmaze.route(level), [], Game.tick
    monkeypatch.setattr(Game, "tick", lambda game: ticks.append(not game.is_at_rest) or tick(game))
    environment = LiveEnvironment(MappedCourse(maze := malmaze.load(level)), client)
    counts = []
    for _ in range(2):
        environment.reset()
        ticks.clear()
        assert (
            sum(environment.step(maze.action_names.index(name))[1] for name in route.actions) == route.reward
        )
        counts.append(sum(ticks))
    environment.close()
    assert counts[1] <= len(route.actions) < counts[0]


def test_known_ground_that_has_changed_is_noticed(client, changed_game):
    environment = LiveEnvironment(MappedCourse(maze := maze_of(["S...G"]), tick_ms=2), client)
    east, endings = maze.action_names.index("walk-east"), []
    for run in range(3):
        environment.reset()
        steps = (environment.step(east)[0] for _ in range(4))
        endings.append(next(after for after in islice(steps, 4) if after.ending))
        if not run:
            changed_game(b"</DrawingDecorator>", block(2, 45, 0, "lava").encode() + b"</DrawingDecorator>")
    environment.close()
    assert [each.ending for each in endings] == ["goal", "hazard", "hazard"] and endings[-1].step == 2


def test_a_long_training_is_announced(client, caplog):
    with caplog.at_level(logging.WARNING):
        malmaze.solve("level1", live=client)
        assert not caplog.text
        with pytest.raises(malmaze.MalmazeError, match="no Minecraft"):
            malmaze.solve("level4", live=f"127.0.0.1:{free_port()}")
    assert "may take about 3 minutes; with --sight 2, about" in caplog.text


def test_tick_ms_is_only_for_live_runs(client):
    for options, message in (
        ({"tick_ms": 5}, "for live runs"),
        ({"tick_ms": 0, "live": client}, "from 1 to"),
    ):
        with pytest.raises(malmaze.MalmazeError, match=message):
            malmaze.solve("level1", **options)
