"""The columns around the agent, as they look from the height of its feet."""

from collections import defaultdict
from functools import cache

import numpy as np
from gymnasium.spaces import Box

from ..missions.model.actions import DIRECTIONS
from ..missions.model.column import Column
from ..missions.model.maze import Maze
from ..missions.model.movement import GOAL as AT_GOAL
from ..missions.model.patrols import Patrols
from ..missions.world.area import Place, Position

CHANNELS = ("wall", "step", "drop", "hazard", "goal", "penalty", "prize", "zombie")
# A column's eight channels are the bytes of one word, so that compiled code copies them at once.
WORD = np.dtype("<i8")
WALL, STEP, DROP, HAZARD, GOAL, PENALTY, PRIZE, ZOMBIE_WAS = (
    1 << 8 * index for index in range(len(CHANNELS))
)
ZOMBIE_IS = 2 * ZOMBIE_WAS
_PRIZE_HEIGHTS = 2  # a prize further above or below is on another floor


def grid_space(sight: int) -> Box:
    highest = np.ones((2 * sight + 1, 2 * sight + 1, len(CHANNELS)), np.uint8)
    highest[..., CHANNELS.index("zombie")] = ZOMBIE_IS // ZOMBIE_WAS
    return Box(np.zeros_like(highest), highest, dtype=np.uint8)


@cache
def view_offsets(sight: int, heading: str | None) -> list[Place]:
    """Row by row. The top is where the agent faces, or north if it has no heading."""
    (dx, dz), span = DIRECTIONS[heading or "north"], range(-sight, sight + 1)
    return [(-row * dx - column * dz, -row * dz + column * dx) for row in span for column in span]


def column_word(column: Column, y: int) -> int:
    """What going there from the height y would come to, but for prizes and zombies."""
    if column.is_free(y):
        outcome = column.land(y)
        word = DROP if outcome.position[1] < y else 0
    elif column.is_free(y + 1):
        outcome, word = column.land(y + 1), STEP
    else:
        bumped = column.bump(y)
        return WALL | (GOAL if column.holds_goal() else HAZARD if bumped and bumped.ending else 0)
    if outcome.ending:
        return word | GOAL if outcome.ending == AT_GOAL else HAZARD
    return word | _paying(outcome.payoff - sum(amount for _, amount in outcome.prizes))


def zombie_words(patrols: Patrols, phase: int) -> dict[Position, int]:
    """Where each was a step ago shows which way it goes."""
    return dict.fromkeys(patrols.at(phase - 1), ZOMBIE_WAS) | dict.fromkeys(patrols.at(phase), ZOMBIE_IS)


def _paying(amount: float) -> int:
    return PRIZE if amount > 0 else PENALTY if amount < 0 else 0


class GridView:
    def __init__(self, maze: Maze, sight: int):
        self._maze, self._sight = maze, sight
        self._words: dict[Position, int] = {}
        self._prizes: defaultdict[Place, set[tuple[int, int]]] = defaultdict(set)  # heights and numbers
        if numbers := {key: number for number, key in enumerate(maze.prizes)}:
            for _, _, outcome in maze.transitions:
                x, y, z = outcome.position
                self._prizes[x, z].update((y, numbers[key]) for key, _ in outcome.prizes if key in numbers)

    def draw(self, position: Position, heading: str | None, phase: int, collected: int) -> np.ndarray:
        (x, y, z), maze = position, self._maze
        zombies = {(at[0], at[2]): word for at, word in zombie_words(maze.patrols, phase).items()}
        words = []
        for dx, dz in view_offsets(self._sight, heading):
            place, cell = (x + dx, z + dz), (x + dx, y, z + dz)
            if cell not in self._words:
                self._words[cell] = column_word(maze.world[place], y)
            word = self._words[cell] | zombies.get(place, 0)
            for height, prize in self._prizes.get(place, ()):
                if abs(height - y) <= _PRIZE_HEIGHTS and not collected >> prize & 1:
                    word |= _paying(maze.rules.prizes[prize])
            words.append(word)
        side = 2 * self._sight + 1
        return np.array(words, WORD).view(np.uint8).reshape(side, side, len(CHANNELS))
