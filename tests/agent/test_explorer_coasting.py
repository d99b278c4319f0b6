"""Coasting over known ground changes nothing but the time."""

import random

import pytest
from mazes import EVERY_ACTION, level_text, maze_of, scattered

import malmaze
from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.settings import Settings
from malmaze.experiments.step_log import StepLog
from malmaze.experiments.training import train
from malmaze.missions.model.simulator import Simulator


class StepByStep(Explorer):
    """A subclass is shown every step."""


def trained(maze, learner_class, sight):
    log = StepLog()
    explorer, runs = train(maze, Settings(agent="explorer", sight=sight), learner_class, log=log)
    return list(runs), list(log.news), explorer.proved, repr(explorer.q_table)


@pytest.mark.parametrize(
    ("seed", "actions", "sight"),
    [
        (1, EVERY_ACTION, 0),
        (2, EVERY_ACTION, 0),
        (3, EVERY_ACTION, 1),
        (4, ["walk", "jump"], 0),
        (5, ["forward", "jumpforward", "turn"], 0),
    ],
)
def test_a_training_is_the_same_with_and_without_coasting(seed, actions, sight):
    maze = scattered(seed, 12, zombies=3, actions=actions, max_steps=3000)
    assert trained(maze, Explorer, sight) == trained(maze, StepByStep, sight)


def test_a_long_wait_in_a_pit_is_coasted_and_not_watched(monkeypatch):
    rows = ["..###", "S12.#", "..###", "~~~~~", "....G"]
    maze = maze_of(rows, actions=EVERY_ACTION, max_steps=20_000, zombies=[[(0, 4), (1, 4)]])
    step_by_step, choices, act = trained(maze, StepByStep, 0), [], Explorer.act
    monkeypatch.setattr(Explorer, "act", lambda self, seen: choices.append(self) or act(self, seen))
    assert trained(maze, Explorer, 0) == step_by_step
    runs, _, proved, _ = step_by_step
    assert proved
    assert max(len(run.actions) for run in runs) == 20_000
    assert len(choices) < 2_000
    assert choices[0].memory.patrol_model.until < 2_000


@pytest.mark.parametrize("first", ["wait", "walk-east", "walk-south"])
def test_a_coasted_wait_stops_before_a_zombie_or_the_cut_off_does_anything(first):
    maze = maze_of(["S.....", ".....G"], actions=["walk", "wait"], max_steps=9, zombies=[[(5, 0), (1, 0)]])
    actions = [maze.action_names.index(name) for name in [first, *["wait"] * 12]]
    assert_coasts_like_steps(maze, [actions])


def assert_coasts_like_steps(maze, episodes):
    """One simulator coasts through all the episodes, so it meets again the steps that it has noted."""
    coasting, stepwise = Simulator(maze), Simulator(maze)
    for actions in episodes:
        coasting.reset()
        before, _ = stepwise.reset()
        while actions and not before.ending:
            coasted = coasting.coast(actions)
            assert coasted == [stepwise.advance(action) for action in actions[: len(coasted)]]
            assert coasting.observe() == stepwise.observe() and not stepwise.ending
            if not (actions := actions[len(coasted) :]):
                break
            before, action, actions = stepwise.observe(), actions[0], actions[1:]
            assert coasting.advance(action) == stepwise.advance(action)
            after = stepwise.observe()
            assert after.ending or after.situation != before.situation, "it stopped for nothing"
            before = after


def test_a_step_that_was_plain_once_is_coasted_only_if_it_always_is():
    """A prize that has been had leaves a step plain, and so does a zombie that is elsewhere."""
    text = level_text(["SP...", "....G"], actions=["walk", "wait"], max_steps=25, zombies=[[(0, 1), (2, 1)]])
    maze = malmaze.load(text + '[tiles]\nP = { block = "gold_block", reward = 7 }')
    choose = random.Random(0).choices
    assert_coasts_like_steps(maze, [choose(range(len(maze.actions)), k=30) for _ in range(200)])
