"""The step log of a compiled training, which gives no more than each run's letters.

The letters are followed through a graph of the transitions that are already in the log, at one look-up a
step. The simulator is asked only about a transition that is new.
"""

from operator import length_hint
from typing import Any

import numpy as np

from ..agent.loop import Run
from ..missions.model.maze import Maze
from ..missions.model.rules import FULL_LIFE
from ..missions.model.simulator import Simulator
from .step_log import Cause, Effect, State, StepLog

Standing = tuple[int, int, int]  # the simulator's cell, life and collected prizes
Node = dict[int, Any]  # the node that each step leads to, and under _HERE its own state and standing
_HERE = -1
_MISHAP = np.uint8(128)  # is added to the letter of an action that came out as another


def _steps_of(run: Run) -> bytes:
    if run.moves == run.actions:
        return run.actions.encode()
    actions, moves = (np.frombuffer(letters.encode(), np.uint8) for letters in (run.actions, run.moves))
    return bytes(actions + _MISHAP * (moves != actions))


class CompiledLog:
    def __init__(self, maze: Maze, log: StepLog):
        self._log = log
        self._actions = {action.letter: number for number, action in enumerate(maze.actions)}
        self._nodes: dict[State, Node] = {}
        self._last_steps: set[tuple[int, int, str]] = set()
        self._runs: set[Run] = set()
        self._simulator = Simulator(maze)
        self._starts = {
            start: self._node(State(*start), (cell, FULL_LIFE, 0)) for cell, start in enumerate(maze.starts)
        }

    def note_run(self, number: int, run: Run) -> None:
        if run in self._runs:  # as most are, once the policy has settled
            return
        self._runs.add(run)
        steps, node = _steps_of(run), self._starts[run.start]
        last = len(steps) - 1
        ahead = iter(steps[:last])
        for step in ahead:
            try:
                node = node[step]
            except KeyError:
                count = last - 1 - length_hint(ahead)  # counting every step would double the time
                node[step] = self._node(*self._ask(number, run, node, count, ""))
                node = node[step]
        if (last_step := (id(node), steps[last], run.ending)) not in self._last_steps:
            self._last_steps.add(last_step)
            self._ask(number, run, node, last, run.ending)

    def _ask(self, number: int, run: Run, node: Node, step: int, ending: str) -> tuple[State, Standing]:
        """Take one step in the simulator, and note it."""
        (state, (cell, life, collected)), action, move = node[_HERE], run.actions[step], run.moves[step]
        simulator = self._simulator
        simulator.place(cell, step, life, collected)
        reward = simulator.advance(self._actions[action], mishap=int(move != action))
        effect = Effect(State.of(simulator.observe()), reward)
        self._log.note(number, step + 1, Cause(state, action, move, ending), effect)
        return effect.state, (simulator.cell, simulator.life, simulator.collected)

    def _node(self, state: State, standing: Standing) -> Node:
        return self._nodes.setdefault(state, {_HERE: (state, standing)})
