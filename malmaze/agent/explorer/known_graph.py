"""The explorer's own map: the cells that it knows it can reach, and the moves between them.

A cell is a position with a heading, if the agent has one. Outcomes are learned for positions and compass
motions, so what was learned facing one way holds for all.

A move is a motion from a cell, numbered `cell * width + motion`. What is known of the moves is held in flat
arrays by that number. A probe is a move whose outcome is still unknown. A set of motions is a bit mask.
"""

from array import array
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import compress, count
from math import inf

import numpy as np

from ...missions.model.actions import DIRECTIONS, facing, possible_motions, table_width
from ...missions.model.movement import Outcome
from ...missions.model.routes import FINISH
from ...missions.model.rules import bits_in
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .forecaster import Forecaster
from .inference import OUT_OF_LIFE
from .move_results import UNKNOWN, MoveResults
from .path_tree import Move, PathTree
from .rays import Forecast, Heading
from .tried import Tried

LARGE_GRAPH = 1_000  # positions
RAREST_TRIED = 0.001  # a motion that only comes about by a rarer mishap is left to expeditions
# By how much a large graph grows between refreshes of a tree. Each episode sets out along the quickest.
_QUICKEST_GROWTH, _CHEAPEST_GROWTH = 1.2, 1.5


@cache
def motions_in(mask: int) -> tuple[int, ...]:
    return tuple(bits_in(mask))


class KnownGraph:
    def __init__(self, beliefs: Beliefs, tried: Tried, start: Position, heading: Heading):
        rules = self.rules = beliefs.rules
        self.beliefs, self.results = beliefs, MoveResults(rules)
        self.action_for = self.results.action_for
        motions, headings = possible_motions(rules.actions), list(DIRECTIONS) if heading else [heading]
        self.width = table_width(motions)
        # By heading, then motion: the compass motion that it comes to, and the heading afterwards.
        self.facing = {each: {motion: facing(motion, each) for motion in motions} for each in headings}
        self.numbers: dict[Heading, dict[Position, int]] = {each: {} for each in headings}  # of the cells
        # By cell:
        self.positions: list[Position] = []
        self.headings: list[Heading] = []
        self.unknown: list[int] = []  # the set of its motions whose outcome is unknown
        # By move:
        self.targets = array("i")  # a cell; FINISH where the move ends the episode or is unknown
        self.result_numbers = array("i")
        self.doubtful_deaths: set[Move] = set()  # moves that killed an agent that was already hurt
        self.known = 0  # how many outcomes are
        self.is_large = False
        # The ways from the start, without zombies.
        self.cheapest = PathTree(self.width, self.targets, self.result_numbers, self.results.weights)
        self.quickest = PathTree(self.width, self.targets, self.result_numbers, self.results.quick_weights)

        self._all_motions = sum(1 << motion for motion in motions)
        self.worth_trying = sum(1 << motion for motion in motions if self.is_worth_trying(motion))
        self._has_chance = rules.has_chance
        self._new_targets = array("i", [FINISH]) * self.width
        self._new_numbers = array("i", [UNKNOWN]) * self.width
        cells = self.positions, self.headings, self.unknown
        self._forecaster = Forecaster(beliefs, tried, self.results, self.facing, self.width, cells)
        self.include(start, heading)

    @property
    def size(self) -> int:
        """Roughly how many positions it has."""
        return len(self.positions) // len(self.facing)

    @property
    def knows_a_goal(self) -> bool:
        return self.cheapest.costs[FINISH] < inf

    def include(self, position: Position, heading: Heading) -> int:
        """A cell's number. The agent may have come to it without knowing by which motion."""
        if (cell := self.numbers[heading].get(position)) is None:
            cell = self._add(position, heading)
            self.update(())
        return cell

    def compass_motion(self, cell: int, motion: int) -> int:
        return self.facing[self.headings[cell]][motion][0]

    def moves_of(self, cell: int) -> range:
        return range(cell * self.width, (cell + 1) * self.width)

    def moves_making(self, position: Position, compass_motion: int) -> list[Move]:
        """The moves that come to this motion from this position, whatever the heading."""
        if None in self.numbers:  # without headings, a motion is its compass motion
            cell = self.numbers[None].get(position)
            return [] if cell is None else [cell * self.width + compass_motion]
        return [
            self.numbers[heading][position] * self.width + motion
            for heading, motions in self.facing.items()
            if position in self.numbers[heading]
            for motion, (made, _) in motions.items()
            if made == compass_motion
        ]

    def open_cells(self) -> list[int]:
        """Those with a move whose outcome is unknown."""
        return list(compress(count(), self.unknown))

    def open_motions(self, cell: int) -> tuple[int, ...]:
        """Those that are still to be tried."""
        return motions_in(self.unknown[cell] & self.worth_trying)

    def outcome(self, move: Move) -> Outcome | None:
        if (number := self.result_numbers[move]) == UNKNOWN:
            return None
        return shifted(self.results.outcomes[number], *self.positions[move // self.width])

    def outcome_with(self, move: Move, life: int) -> Outcome | None:
        """What a move is known to do to an agent with this much life."""
        return None if move in self.doubtful_deaths and life > self.damage(move) else self.outcome(move)

    def ends_of(self, moves: list[Move]) -> list[Position]:
        """Where each of these known moves leads, unless it ends the episode."""
        positions, targets = self.positions, self.targets
        return [positions[targets[move]] for move in moves]

    def weight(self, move: Move) -> float:
        return self.results.weights[self.result_numbers[move]]

    def damage(self, move: Move) -> int:
        return self.results.damages[self.result_numbers[move]]

    def table(self, by_result: list[float] | list[int] | list[bool], dtype: type) -> np.ndarray:
        """A value for each move, by cell and then motion."""
        spread: np.ndarray = np.array(by_result, dtype)[np.asarray(self.result_numbers)]
        return spread.reshape(-1, self.width)

    def links(self, cell: int, except_to: Container[int] = ()) -> dict[int, Move]:
        """The cheapest move to each neighbour."""
        links: dict[int, Move] = {}
        first, numbers, weights = cell * self.width, self.result_numbers, self.results.weights
        for move, target in enumerate(self.targets[first : first + self.width], first):
            if target in except_to:
                continue
            least = weights[numbers[links[target]]] if target in links else inf
            if weights[numbers[move]] < least:
                links[target] = move
        return links

    def update(
        self, places: Iterable[Place], probes: Sequence[Move] = (), here: Position | None = None
    ) -> None:
        """Work out all that follows from news about these columns and these probes.

        If the agent's position, `here`, is new, the graph keeps that tuple in place of a copy of its own.
        """
        for move in self.doubtful_deaths.intersection(probes) if self.doubtful_deaths else ():
            self.doubtful_deaths.remove(move)
            self.unknown[move // self.width] |= 1 << move % self.width
        if learned := self._enter(self._forecaster.news(places, probes), here):
            self._weigh(learned)

    def untried(self) -> list[Move]:
        """The probes, and the moves that more life might survive."""
        cells = self.open_cells()
        probes = [cell * self.width + motion for cell in cells for motion in motions_in(self.unknown[cell])]
        return probes + sorted(self.doubtful_deaths)

    def is_worth_trying(self, move: Move) -> bool:
        """Whether an action makes this move often enough to set out for it."""
        return self.results.chance_of[move % self.width] >= RAREST_TRIED

    def _add(self, position: Position, heading: Heading) -> int:
        cell = self.numbers[heading][position] = len(self.positions)
        self.positions.append(position)
        self.headings.append(heading)
        self.unknown.append(self._all_motions)
        self.targets += self._new_targets
        self.result_numbers += self._new_numbers
        self.is_large = cell >= LARGE_GRAPH * len(self.facing)
        self.cheapest.add_cell()
        self.quickest.add_cell()
        return cell

    def _enter(self, news: Iterable[tuple[int, Forecast]], here: Position | None) -> list[Move]:
        """Give moves their results, and return those that may change the ways from the start."""
        targets, result_numbers, costs = self.targets, self.result_numbers, self.cheapest.costs
        weighs_all, has_goal, learned = self._has_chance or not self.is_large, self.knows_a_goal, []
        for cell, forecast in news:
            x, y, z = self.positions[cell]
            first = cell * self.width
            self.unknown[cell] -= forecast.motions
            self.known += forecast.motions.bit_count()
            for arrival in forecast.arrivals:
                is_weighed = weighs_all
                if arrival.offset:
                    dx, dy, dz = arrival.offset
                    position = (x + dx, y + dy, z + dz)
                    if (target := self.numbers[arrival.heading].get(position)) is None:
                        target = self._add(here if here == position else position, arrival.heading)
                        is_weighed = True
                else:
                    target, is_weighed = FINISH, weighs_all or arrival.weight < inf
                    if self.results.can_hurt:
                        self._note_doubtful_deaths(first, arrival.numbers)
                # In a large graph a short cut can wait for the next refresh, unless there is a route to beat.
                if has_goal and costs[cell] + arrival.weight < costs[target]:
                    is_weighed = True
                for motion, number in arrival.numbers:
                    move = first + motion
                    targets[move] = target
                    result_numbers[move] = number
                    if is_weighed:
                        learned.append(move)
        return learned

    def _note_doubtful_deaths(self, first: Move, numbers: Iterable[tuple[int, int]]) -> None:
        for motion, number in numbers:
            if self.results.outcomes[number].reason == OUT_OF_LIFE:
                self.doubtful_deaths.add(first + motion)

    def _weigh(self, moves: list[Move]) -> None:
        if self._has_chance:  # a move's risk depends on the other moves from its cell
            cells, numbers = {move // self.width for move in moves}, self.result_numbers
            moves = [move for cell in cells for move in self.moves_of(cell) if numbers[move] != UNKNOWN]
            for move in moves:
                first = move - move % self.width
                numbers[move] = self.results.with_risk(move - first, numbers[first : first + self.width])
        self.cheapest.relax(moves, in_full=not self.is_large)
        self.quickest.relax(moves, in_full=not self.is_large)
        if self.is_large:
            self.quickest.refresh_if_grown(_QUICKEST_GROWTH)
            if self.knows_a_goal:  # the cheapest ways are of use only once there is a route to beat
                self.cheapest.refresh_if_grown(_CHEAPEST_GROWTH)
