"""The explorer in a game that does not keep to the rules that it was told."""

import random
from itertools import islice

import pytest
from mazes import EVERY_ACTION, maze_of, scattered

from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.loop import play_runs
from malmaze.agent.settings import Settings
from malmaze.missions.model.simulator import Simulator


class Fickle(Simulator):
    """Now and then it moves the agent anywhere, pays something else, hurts it or kills it."""

    def __init__(self, maze, seed, chance):
        super().__init__(maze, seed=seed)
        self.random, self.chance = random.Random(seed), chance

    def somewhere(self):
        return self.random.randrange(len(self.maze.transitions.positions))

    def reset(self):
        super().reset()
        if self.random.random() < self.chance:
            self.place(self.somewhere(), 0)
        return self.observe(), {}

    def step(self, action):
        after, reward, *rest = super().step(action)
        if after.ending or self.random.random() > self.chance:
            return after, reward, *rest
        self.place(self.random.choice([self.cell, self.somewhere()]), self.steps)
        changes = self.random.choice(
            [{}, {}, {"life": 7}, *({"ending": each} for each in ("hazard", "zombie", "goal"))]
        )
        return self.observe()._replace(**changes), reward + self.random.choice([0, 0, 5, -30]), *rest


def train(environment, rules, seed=0, most=3000):
    explorer = Explorer(rules, Settings(seed=seed))
    runs = list(islice(play_runs(environment, explorer, rules), most))
    return explorer, runs


def delivered_reward(maze, explorer):
    simulator, total = Simulator(maze), 0
    while not simulator.ending:
        total += simulator.advance(explorer.best_action(simulator.observe()))
    return total


@pytest.mark.parametrize("seed", range(12))
def test_it_carries_on_whatever_the_game_does(seed):
    maze = scattered(
        seed, 6, zombies=seed % 2, actions=EVERY_ACTION, slip=0.1 * (seed % 3 == 0), max_steps=60
    )
    explorer, runs = train(Fickle(maze, seed, chance=0.2), maze.rules, seed, most=40)
    assert len(runs) > 1 and explorer.q_table
    assert explorer.best_action(Simulator(maze).observe()) in range(len(maze.actions))
    assert not (explorer.memory.surprises and (explorer.proved or explorer.confidence))


def test_one_push_costs_the_proof_and_not_the_route():
    class PushedOnce(Simulator):
        arrivals = 0

        def step(self, action):
            after, *rest = super().step(action)
            self.arrivals += after.position[0] == 2
            if after.position[0] == 2 and self.arrivals == 1:
                self.place(0, self.steps)
            return self.observe(), *rest

    maze = maze_of(["S....G"])
    explorer, _ = train(PushedOnce(maze), maze.rules)
    assert explorer.finished and not explorer.proved and delivered_reward(maze, explorer) == 95


def test_a_reward_above_what_it_was_told_costs_the_proof():
    maze = maze_of(["S..G"])
    explorer, _ = train(Simulator(maze), maze.rules._replace(goal_reward=50))
    assert explorer.finished and not explorer.proved and delivered_reward(maze, explorer) == 97


def test_when_the_world_changes_it_believes_what_it_tries():
    before, after = maze_of(["S...G", ".....", "....."]), maze_of(["S~..G", ".....", "....."])
    explorer = Explorer(before.rules, Settings())
    for _ in play_runs(Simulator(before), explorer, before.rules):
        if (1, 0) in [position[::2] for position in explorer.memory.first_visits]:
            break
    assert len(list(islice(play_runs(Simulator(after), explorer, after.rules), 500))) < 500
    assert not explorer.proved and delivered_reward(after, explorer) == 94
