"""The cheapest route that stays alive and collects a given set of prizes, if chance could be chosen.

This is A* over states: a cell, life and prizes, numbered as one node. A node's links come from `take_step`
when the search first gets there, so with a good estimate of the cost to go only the states along the route
are ever made. A cost is reward forgone: what a step pays less than the best of its kind.
"""

from collections.abc import Callable
from functools import cached_property
from math import inf

import numpy as np

from .costs_to_go import costs_and_steps_to_finish, costs_to_finish
from .decision_process import Model
from .narrowing import narrowed
from .patrols import Patrols
from .routes import FINISH, TIE_BREAK, Link, Route, Zombies, a_star, into_weights
from .rules import FULL_LIFE, bits_in
from .step import (
    ANY_STEP,
    GOES_ON,
    LOST,
    TIMED_OUT,
    WON,
    close_step,
    flatten,
    for_python,
    history_number,
    life_and_prizes,
    take_step,
)

# From a cell, the life left and the prizes still wanted: at least what cost, and how many steps, are to go.
Estimate = Callable[[int, int, int], tuple[float, float]]
_PRIZES_PER_STATE = 100  # looking at so many prizes on a cell's moves takes as long as making a state


class OutOfEffort(Exception):
    """A search has made as many states as it was allowed."""


class RouteSearch:
    """`targets` and `weights` are indexed by cell, then move. So are a route's legs: a move and a cell.

    A move that wins has the target FINISH, which is minus WON. One that loses has an infinite weight.
    """

    def __init__(self, model: Model):
        # It keeps none of the model's large tables, which it has in another form.
        nothing = np.broadcast_to(0, model.targets.shape)
        self.model, self.rules = model._replace(targets=nothing, payoffs=nothing, wins=nothing), model.rules
        # The zombies are left out, since their joint period may be too long for a table.
        arrays = flatten(model._replace(patrols=Patrols()))
        shape = (model.cells, arrays.moves)
        targets, rewards = arrays.targets.reshape(shape), arrays.rewards.reshape(shape)
        # The rewards become the weights below, and the search has no other use for them.
        self.arrays = arrays._replace(rewards=np.broadcast_to(0.0, targets.size))
        self.maze, self.targets = for_python(self.arrays, copy=False), targets
        self._waits = [
            number * self.maze.variants
            for number, action in enumerate(self.rules.actions)
            if action.kind == "wait"
        ]
        self.effort = inf  # how many more states the searches may make
        self.has_run_out_of_life = False  # whether a search has met a move that more life would survive
        wins = targets == -WON
        self.can_end_anywhere = self.rules.ends_by_clock or bool(self.rules.items_needed)
        self.has_goal_cells = bool(wins.any())
        if self.rules.ends_by_clock:  # all episodes are as long, so a step counts only against the best one
            rewards -= rewards[targets >= 0].max(initial=-inf if (targets >= 0).any() else 0.0)
        self._best_goal = float(model.payoffs[model.wins].max(initial=-inf))
        if self.rules.items_needed:
            self._best_goal = max(self._best_goal, self.rules.items_reward)
        rewards[wins] -= self._best_goal
        self.weights = into_weights(rewards)
        self.weights[targets == -LOST] = inf

    @cached_property
    def entries_by_prize(self) -> list[np.ndarray]:
        """The flat indices into `targets` of the moves that collect each prize."""
        first_prize, prize_lists = self.arrays.first_prize, self.arrays.prize_lists
        paying = np.flatnonzero(first_prize[1:] != first_prize[:-1])
        entries = np.repeat(paying, first_prize[paying + 1] - first_prize[paying])
        counts = np.bincount(prize_lists, minlength=len(self.rules.prizes))
        return np.split(entries[np.argsort(narrowed(prize_lists), kind="stable")], counts.cumsum()[:-1])

    def steps_of(self, weights: np.ndarray) -> np.ndarray:
        """Weights that count steps."""
        return np.where(weights < inf, np.float32(1), np.float32(inf))

    def replay(self, route: Route) -> tuple[float, int] | None:
        """The route's prizes less its true cost, and what it collects; or None if it fails."""
        maze, cell, life, collected, cost = self.maze, 0, FULL_LIFE, 0, 0.0
        for step, (move, _) in enumerate(route.legs):
            cost += self.weights.item(cell, move)
            ending, cell, life, collected, _ = take_step(maze, cell, life, collected, move, step, 0)
            if ending:
                break
        if ending not in (WON, maze.success):
            return None
        cost += self._closing_cost(FINISH, step)
        gained = sum(self.rules.prizes[prize] for prize in bits_in(collected))
        return gained - cost - self._finishing_cost(ending, cell), collected

    def find(
        self,
        weights: np.ndarray,
        estimate: Estimate,
        wanted: int = 0,
        below: float = inf,
        mortal: bool = True,
    ) -> Route | None:
        """A wanted prize that the route leaves behind adds to its cost. Other prizes count for nothing."""
        by_clock, amounts = self.rules.ends_by_clock, self.rules.prizes
        maze = self.maze
        times = maze.max_steps if by_clock else 1  # only against the clock is the step part of a node
        items = sum(1 << prize for prize, count in enumerate(self.rules.prize_items) if count)
        # An item that is a penalty costs here, unless it is wanted and so has been counted already.
        unwelcome = sum(1 << prize for prize in bits_in(items & ~wanted) if amounts[prize] < 0)

        def state_of(node: int) -> tuple[int, int, int, int]:
            rest, cell = divmod(node, maze.cells)
            history, step = divmod(rest, times)
            return cell, *life_and_prizes(maze, history), step

        def links_of(node: int) -> list[Link]:
            cell, life, collected, step = state_of(node)
            self._spend_effort_in(cell)
            when = step if by_clock else ANY_STEP
            links: dict[int, Link] = {}  # the cheapest to each node
            for move, cost in enumerate(weights[cell].tolist()):
                ending, target, left, had, _ = take_step(maze, cell, life, collected, move, when, 0)
                if cost == inf or (
                    ending == TIMED_OUT and self._close(GOES_ON, target, step)[0] != TIMED_OUT
                ):
                    continue
                if by_clock and not wanted & ~collected:
                    cost -= TIE_BREAK  # there is no hurry any more
                if unwelcome:
                    cost -= sum(amounts[prize] for prize in bits_in(had & ~collected & unwelcome))
                if ending in (WON, maze.success):
                    missed = sum(max(amounts[prize], 0) for prize in bits_in(wanted & ~had))
                    cost, following = cost + missed + self._finishing_cost(ending, target), FINISH
                elif not ending:
                    history = history_number(maze, left if mortal else FULL_LIFE, had & (wanted | items))
                    time = step + 1 if by_clock else 0
                    following = (history * times + time) * maze.cells + target
                else:
                    self.has_run_out_of_life |= not left
                    continue
                least = links[following][0] if following in links else inf
                # Waiting looks better than walking into a wall to the same end.
                if cost < least or (cost == least and move in self._waits):
                    links[following] = (cost, following, move)
            return list(links.values())

        def estimate_of(node: int) -> tuple[float, float]:
            if node == FINISH:
                return 0.0, 0.0
            cell, life, collected, _ = state_of(node)
            return estimate(cell, life, wanted & ~collected)

        route = a_star(links_of, estimate_of, maze.max_steps, self._zombies, self._closing_cost, below)
        if route is None:
            return None
        legs = [(move, node if node == FINISH else node % maze.cells) for move, node in route.legs]
        return Route(route.cost, legs)

    def to_finish(self, weights: np.ndarray) -> np.ndarray:
        """The least cost from each cell once no prize is wanted."""
        if self.can_end_anywhere:
            return np.zeros(len(weights) + 1)
        return costs_to_finish(self.targets, weights)

    def costs_and_steps_to_finish(self) -> tuple[np.ndarray, np.ndarray]:
        """`to_finish` by the search's own weights, and by steps."""
        if self.can_end_anywhere:
            return self.to_finish(self.weights), self.to_finish(self.weights)
        return costs_and_steps_to_finish(self.targets, self.weights)

    def _spend_effort_in(self, cell: int) -> None:
        self.effort -= 1
        if self.maze.has_history:
            first_prize, moves = self.maze.first_prize, self.maze.moves
            self.effort -= (first_prize[(cell + 1) * moves] - first_prize[cell * moves]) // _PRIZES_PER_STATE
        if self.effort < 0:
            raise OutOfEffort

    def _close(self, ending: int, cell: int, step: int) -> tuple[int, float]:
        """How a step ends once the zombies and the cut-off have had their turn, and what they pay."""
        patrols = self.model.patrols
        is_caught = bool(not ending and patrols.guards) and patrols.catches(self.model.positions[cell], step)
        return close_step(self.maze, ending, 0.0, is_caught, step + 1 == self.maze.max_steps)

    def _closing_cost(self, node: int, step: int) -> float:
        if node == FINISH and self.rules.ends_by_clock:
            return 0.0  # every episode pays the same
        ending, reward = self._close(WON if node == FINISH else GOES_ON, node % self.maze.cells, step)
        return max(-reward, 0.0) if ending in (GOES_ON, WON) else inf

    def _finishing_cost(self, ending: int, cell: int) -> float:
        """Ending by collecting may pay less than the best goal."""
        return self._best_goal - self.rules.items_reward if ending == WON and cell >= 0 else 0.0

    @cached_property
    def _zombies(self) -> Zombies:
        model, cells = self.model, self.model.cells
        if not model.patrols.guards:
            return Zombies(lambda node: False, lambda step: 0, pause=inf, period=1)
        guarded = {cell for cell, position in enumerate(model.positions) if position in model.patrols.guards}
        is_guarded = np.zeros(cells + 1, bool)  # FINISH is last
        is_guarded[list(guarded)] = True
        enters = is_guarded[self.targets] & (self.weights < inf)
        borders = np.flatnonzero(enters.any(axis=1) & ~is_guarded[:-1])
        stays = self.targets[borders] == borders[:, None]
        if model.has_history:
            entries = borders[:, None] * self.maze.moves + np.arange(self.maze.moves)
            first_prize = self.arrays.first_prize
            stays &= (self.arrays.damage[entries] == 0) & (first_prize[entries] == first_prize[entries + 1])
        return Zombies(
            is_guarded=lambda node: node != FINISH and node % cells in guarded,
            phase=model.patrols.phase,
            # An episode against the clock has no steps to spare, and so no use for the period.
            period=self.rules.max_steps if self.rules.ends_by_clock else model.patrols.period,
            pause=float(np.where(stays, self.weights[borders], inf).min(axis=1).max(initial=0.0)),
        )
