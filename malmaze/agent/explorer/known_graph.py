"""The explorer's own map: the cells that it knows it can reach, and the moves between them.

A cell is a position with a heading, if the agent has one. Outcomes are learned for positions and compass
motions, so what was learned facing one way holds for all.

A move is a motion from a cell, numbered `cell * width + motion`. What is known of the moves is held in flat
arrays by that number. A probe is a move whose outcome is still unknown. A set of motions is a bit mask.
"""

from array import array
from collections.abc import Iterable
from functools import cache
from math import inf

import numpy as np

from ...missions.model.actions import DIRECTIONS, facing, possible_motions, table_width
from ...missions.model.movement import Outcome
from ...missions.model.routes import FINISH
from ...missions.model.rules import bits_in
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .inference import OUT_OF_LIFE
from .move_results import UNKNOWN, MoveResults
from .path_tree import Move, PathTree
from .rays import Ray, rays_for
from .tried import Tried

Heading = str | None
LARGE_GRAPH = 1_000  # positions
RAREST_TRIED = 0.001  # a motion that only comes about by a rarer mishap is left to expeditions
_GROWTH_BETWEEN_REFRESHES = 1.15


@cache
def motions_in(mask: int) -> tuple[int, ...]:
    return tuple(bits_in(mask))


class KnownGraph:
    def __init__(self, beliefs: Beliefs, tried: Tried, start: Position, heading: Heading):
        rules = self.rules = beliefs.rules
        self.beliefs, self._tried, self.results = beliefs, tried, MoveResults(rules)
        self.action_for = self.results.action_for
        motions, headings = possible_motions(rules.actions), list(DIRECTIONS) if heading else [heading]
        self.width = table_width(motions)
        # By heading, then motion: the compass motion that it comes to, and the heading afterwards.
        self.facing = {each: {motion: facing(motion, each) for motion in motions} for each in headings}
        self.numbers: dict[Heading, dict[Position, int]] = {each: {} for each in headings}  # of the cells
        # By cell:
        self.positions: list[Position] = []
        self.headings: list[Heading] = []
        self.unknown = array("q")  # the set of its motions whose outcome is unknown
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
        self._rays = {each: rays_for(beliefs, self.results, motions, each) for each in headings}
        self._waiting: dict[Place, list[tuple[int, Ray]]] = {}  # for news of a column
        self._pending: list[tuple[int, Ray]] = []  # to be predicted
        self._fresh_cells: list[int] = []  # whose tried moves are still to be entered
        self._learned: list[Move] = []  # and not yet weighed
        self._quickest_at = self._cheapest_at = 0  # known outcomes, when each tree was refreshed
        self._links: dict[int, dict[int, Move]] = {}  # by cell, until one of its moves is learned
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
        if position not in self.numbers[heading]:
            self._add(position, heading)
            self.update(())
        return self.numbers[heading][position]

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
        cells: list[int] = np.flatnonzero(self.unknown).tolist()
        return cells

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

    def links(self, cell: int) -> dict[int, Move]:
        """The cheapest move to each neighbour."""
        if cell in self._links:
            return self._links[cell]
        links: dict[int, Move] = {}
        first, weights, numbers = cell * self.width, self.results.weights, self.result_numbers
        for move, target in enumerate(self.targets[first : first + self.width], first):
            if weights[numbers[move]] < (weights[numbers[links[target]]] if target in links else inf):
                links[target] = move
        if len(self._links) >= LARGE_GRAPH:  # all of a large graph's would take more room than the graph
            self._links.clear()
        self._links[cell] = links
        return links

    def update(self, places: Iterable[Place], probes: Iterable[Move] = ()) -> None:
        """Work out all that follows from news about these columns and these probes."""
        for move in probes:
            cell, motion = divmod(move, self.width)
            if move in self.doubtful_deaths:
                self.doubtful_deaths.remove(move)
                self.unknown[cell] |= 1 << motion
            self._enter_tried(cell, motion)
        pending, fresh_cells = self._pending, self._fresh_cells
        for place in places:
            pending += self._waiting.pop(place, ())
        while pending:
            while fresh_cells:  # what was tried goes before what is predicted
                cell = fresh_cells.pop()
                for motion in motions_in(self._all_motions) if self.positions[cell] in self._tried else ():
                    self._enter_tried(cell, motion)
            self._predict(*pending.pop())
        self._weigh()

    def refresh(self) -> bool:
        """Make the ways from the start the shortest again. It returns whether any were not."""
        was_stale = self.cheapest.is_stale or self.quickest.is_stale
        self.cheapest.refresh()
        self.quickest.refresh()
        self._quickest_at = self._cheapest_at = self.known
        return was_stale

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
        self._fresh_cells.append(cell)
        for ray in self._rays[heading]:
            self._pending.append((cell, ray))
        return cell

    def _enter_tried(self, cell: int, motion: int) -> None:
        if outcome := self._tried.result(self.positions[cell], self.compass_motion(cell, motion)):
            self._enter(cell, [(motion, self.results.number(motion, outcome))])

    def _predict(self, cell: int, ray: Ray) -> None:
        unknown = self.unknown[cell] & ray.motions
        if not unknown:
            return
        position = self.positions[cell]
        predicted, numbers, awaited = ray.forecasts.answer(position, ray.longest)
        if unknown & predicted:
            self._enter(cell, numbers)
        for dx, dz, motions in awaited:
            if unknown & motions:
                waiting = self._waiting.setdefault((position[0] + dx, position[2] + dz), [])
                if (cell, ray) not in waiting:
                    waiting.append((cell, ray))

    def _enter(self, cell: int, numbers: list[tuple[int, int]]) -> None:
        """Give each of these motions its result, unless it has one."""
        (x, y, z), unknown, first = self.positions[cell], self.unknown[cell], cell * self.width
        turned, outcomes = self.facing[self.headings[cell]], self.results.outcomes
        for motion, number in numbers:
            if not unknown & 1 << motion:
                continue
            unknown ^= 1 << motion
            move, outcome = first + motion, outcomes[number]
            self.result_numbers[move] = number
            self.known += 1
            if not outcome.ending:
                (dx, dy, dz), heading = outcome.position, turned[motion][1]
                position = (x + dx, y + dy, z + dz)
                target = self.numbers[heading].get(position)
                self.targets[move] = target = self._add(position, heading) if target is None else target
                if target == cell and not self._has_chance:
                    continue  # staying put is on no shortest way
            elif outcome.reason == OUT_OF_LIFE:
                self.doubtful_deaths.add(move)
            self._learned.append(move)
        self.unknown[cell] = unknown
        self._links.pop(cell, None)

    def _weigh(self) -> None:
        moves, self._learned = self._learned, []
        if self._has_chance:  # a move's risk depends on the other moves from its cell
            cells, numbers = {move // self.width for move in moves}, self.result_numbers
            moves = [move for cell in cells for move in self.moves_of(cell) if numbers[move] != UNKNOWN]
            for move in moves:
                first = move - move % self.width
                numbers[move] = self.results.with_risk(move - first, numbers[first : first + self.width])
        self.cheapest.relax(moves, in_full=not self.is_large)
        self.quickest.relax(moves, in_full=not self.is_large)
        if self.known > self._quickest_at * _GROWTH_BETWEEN_REFRESHES:
            self._quickest_at = self.known
            self.quickest.refresh()
        # The cheapest ways are of use only once there is a route to beat.
        if self.known > self._cheapest_at * _GROWTH_BETWEEN_REFRESHES and self.knows_a_goal:
            self._cheapest_at = self.known
            self.cheapest.refresh()
