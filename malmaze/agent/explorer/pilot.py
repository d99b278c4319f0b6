"""Choosing the moves of an episode. No proof rests on this.

The pilot replays its plan for as long as the plan holds. When the plan is used up it goes on probing while
that is of use, and then finishes the episode.
"""

from enum import Enum, auto
from itertools import chain, islice
from math import inf
from random import Random

from ...missions.model.routes import FINISH
from ...missions.model.rules import FULL_LIFE, Observation
from ..settings import Settings
from .dodging import Dodger
from .frontier import Frontier
from .memory import Memory
from .navigation import Trail, head_for, nearest_first, way_along
from .path_tree import Move

_NEARBY = 25  # positions
_LONG_WAIT = 100  # steps; with nothing left to do, it ends an episode rather than wait longer for the cut-off
_LONGEST_WATCH = 1_000  # steps of an episode, after which it sits out the rest without watching the zombies
_SHORTEST_ROUTINE, _LONGEST_ROUTINE = 4, 500  # steps that are worth handing over at once


class Phase(Enum):
    PROBING = auto()
    WATCHING = auto()  # the zombies, because a plan has outrun what is known of their patrols
    STRANDED = auto()  # with neither a probe nor a goal in reach
    SITTING_OUT = auto()  # the rest of the episode, in a pit


class Pilot:
    """It belongs to one known graph. A graph that is drawn afresh gets a new pilot."""

    def __init__(self, memory: Memory, settings: Settings):
        self.graph, self._memory = memory.graph, memory
        self._width = self.graph.width
        self.frontier = Frontier(memory, settings)
        self.wanted: list[Move] = []  # probes that go before those of the frontier
        self._random = Random(settings.seed)
        self._dodger = Dodger(self.graph, memory.patrol_model)
        self._phase = Phase.PROBING
        self._watch_until = 0
        self._nearby_cells = _NEARBY * len(self.graph.facing)
        self._plan: list[Move] = []  # the next move last
        self._probe: Move | None = None  # with which the plan ends
        self._barred: dict[int, int] = {}  # cells that zombies kept it from, with the steps watched by then

    def next_move(self, observation: Observation) -> Move:
        if not self._plan_holds(observation):
            cell = self.graph.include(observation.position, observation.heading)
            self._replan(cell, observation.step, observation.life)
        return self._plan.pop()

    def routine(self, observation: Observation) -> list[Move]:
        """The next moves of the plan, as far as they are known and show nothing new."""
        if len(self._plan) < _SHORTEST_ROUTINE or self.graph.rules.prizes or self._memory.surprises:
            return []
        steps = _LONGEST_ROUTINE
        if not self.is_dozing(observation.step):
            steps = 0 if observation.view else min(steps, self._memory.patrol_model.until - observation.step)
        if steps < _SHORTEST_ROUTINE or not self._plan_holds(observation):
            return []
        return self._plan[: max(0, len(self._plan) - steps - 1) : -1]  # never the last, which may be a probe

    def skip(self, steps: int) -> list[Move]:
        """Take these moves of the plan as made."""
        moves = self._plan[: -steps - 1 : -1]
        del self._plan[-steps:]
        return moves

    def is_dozing(self, step: int) -> bool:
        return self._phase is Phase.SITTING_OUT and step >= _LONGEST_WATCH

    def end_run(self) -> None:
        self._phase, self._plan, self._probe = Phase.PROBING, [], None
        self.frontier.retry_budget.end_run(self._memory.is_untried)

    def follow(self, way: list[Move], probe: Move | None = None) -> None:
        self._plan, self._probe = way[::-1], probe
        if probe is not None:
            self.frontier.retry_budget.note(probe)
            self._plan.insert(0, probe)

    def watch(self, until: int) -> None:
        self._phase, self._watch_until = Phase.WATCHING, until

    def set_out(self) -> bool:
        """Plan an episode to the best probe that can be reached from the start, if there is one."""
        if any(map(self._set_out_for, self._still_wanted())):
            return True
        watched = self._memory.patrol_model.until
        while top := self.frontier.top():
            # A way that the zombies bar is left to the audit, until they have been watched twice as long.
            _, probe = top
            cell = probe // self._width
            if watched > 2 * self._barred.get(cell, -1):
                if self._set_out_for(probe):
                    return True
                self._barred[cell] = watched
            self.frontier.drop_top()
        if self.graph.cheapest.is_stale:  # shorter ways can give new hope to probes that were dropped
            self.graph.cheapest.refresh()
            self.frontier.rebuild()
            return self.set_out()
        return False

    def _set_out_for(self, probe: Move) -> bool:
        # In a small maze the cheapest way may well become the best route. In a large one, steps are time.
        trees = [self.graph.cheapest, self.graph.quickest]
        if self.graph.is_large:
            trees.reverse()
        return any(self._go(tree.way_to(probe // self._width), 0, FULL_LIFE, probe) for tree in trees)

    def _go(self, way: list[Move] | None, step: int, life: int, probe: Move | None = None) -> bool:
        """Follow a way, if the zombies, the steps left and the life left allow it."""
        if way:
            way = self._dodger.dodge(step, way)
        if way is None:
            return False
        graph, moves = self.graph, way if probe is None else [*way, probe]
        if step + len(moves) > graph.rules.max_steps:
            return False
        if graph.results.can_hurt and sum(map(graph.damage, moves)) >= life:
            return False
        self.follow(way, probe)
        return True

    def _plan_holds(self, observation: Observation) -> bool:
        if not self._plan:
            return False
        cell = self._plan[-1] // self._width
        if (
            self.graph.positions[cell] != observation.position
            or self.graph.headings[cell] != observation.heading
        ):
            return False
        probe, patrol_model, step = self._probe, self._memory.patrol_model, observation.step
        if probe is not None and not self._memory.is_untried(probe):
            return False
        if self.is_dozing(step):
            return True
        if step < patrol_model.until or (target := self.graph.targets[self._plan[-1]]) == FINISH:
            return True
        if not patrol_model.may_catch(self.graph.positions[target], step):
            return True
        if self._probe is None and self._phase not in (Phase.STRANDED, Phase.SITTING_OUT):
            self.watch(2 * step + 2)  # as long again
        return False

    def _replan(self, cell: int, step: int, life: int) -> None:
        if self._phase is Phase.SITTING_OUT:
            self._phase = Phase.STRANDED
        if self._phase is Phase.WATCHING and step >= self._watch_until:
            self._phase = Phase.PROBING
        if self._phase is Phase.PROBING:
            self.frontier.review()
            if self._probe_on(cell, step, life) or self._head_for_goal(cell, step, life):
                return
            self._phase = Phase.STRANDED
        steps_left = self.graph.rules.max_steps - step
        is_stuck = self._phase is Phase.STRANDED and steps_left > _LONG_WAIT
        if is_stuck and (self._head_for_an_end(cell) or self._stay(cell, steps_left)):
            return
        self.follow([self._idle_move(cell, step)])

    def _probe_on(self, origin: int, step: int, life: int) -> bool:
        """Head for the best probe, counting the steps to it."""
        graph, frontier = self.graph, self.frontier
        for probe in self._still_wanted():
            if self._go(head_for(graph, origin, probe // self._width), step, life, probe):
                return True
        if graph.is_large and self._probe_the_nearest(origin, step, life):
            return True
        top = frontier.top()
        if top is None:
            return False
        top_score, top_probe = top
        trail: Trail = {}
        best_score, choice = inf, None
        for cell, steps in islice(nearest_first(graph, origin, trail), self._nearby_cells):
            fare = frontier.step_price * steps
            if top_score + fare >= best_score or step + steps >= graph.rules.max_steps:
                break
            score, nearby = frontier.best_from(cell) or (inf, None)
            if score + fare < best_score:
                best_score, choice = score + fare, nearby
        far_cell = top_probe // self._width
        (x, _, z), (far_x, _, far_z) = graph.positions[origin], graph.positions[far_cell]
        far_score = top_score + frontier.step_price * (abs(x - far_x) + abs(z - far_z))
        if far_score < best_score and self._go(head_for(graph, origin, far_cell), step, life, top_probe):
            return True
        return choice is not None and self._go(
            way_along(self.graph, trail, choice // self._width), step, life, choice
        )

    def _probe_the_nearest(self, origin: int, step: int, life: int) -> bool:
        """A large maze has so many probes to make that their order matters less than the time to choose."""
        if (probe := self.frontier.safe_probe_from(origin)) is not None:  # as is usual, with no search
            return self._go([], step, life, probe)
        trail: Trail = {}
        for cell, _ in islice(nearest_first(self.graph, origin, trail), 1, self._nearby_cells):
            if (probe := self.frontier.safe_probe_from(cell)) is not None:
                return self._go(way_along(self.graph, trail, cell), step, life, probe)
        return False

    def _head_for_goal(self, cell: int, step: int, life: int) -> bool:
        return self.graph.knows_a_goal and self._go(head_for(self.graph, cell, FINISH), step, life)

    def _head_for_an_end(self, origin: int) -> bool:
        """Make the nearest move that ends the episode, or may help to: one that hurts, or is untried."""
        graph, trail = self.graph, Trail()
        for cell, _ in nearest_first(graph, origin, trail):
            known = (
                move
                for move in graph.moves_of(cell)
                if (each := graph.outcome(move)) and (each.ending or each.damage)
            )
            untried = (cell * self._width + motion for motion in graph.open_motions(cell))
            if (move := next(chain(known, untried), None)) is not None:
                self.follow([*way_along(self.graph, trail, cell), move])
                return True
        return False

    def _stay(self, cell: int, steps: int) -> bool:
        """Sit out the episode, unless chance may yet find a way on."""
        stays = [move for move in self.graph.moves_of(cell) if self.graph.targets[move] == cell]
        if not stays or self.graph.rules.has_chance:
            return False
        self.follow([min(stays, key=self.graph.weight)] * steps)
        if not self.graph.rules.ends_by_clock:  # else this episode may be the best, and all of it matters
            self._phase = Phase.SITTING_OUT
        return True

    def _idle_move(self, cell: int, step: int) -> Move:
        """Stay alive and clear of the zombies. When stranded, wander: chance may find a way on."""
        graph, patrol_model = self.graph, self._memory.patrol_model

        def unease(move: Move) -> tuple[bool, bool, bool, bool, float]:
            target, weight = graph.targets[move], graph.weight(move)
            position = graph.positions[target]
            is_caught = target != FINISH and patrol_model.may_catch(position, step)
            is_risky = weight >= graph.results.safe_cost or graph.damage(move) > 0
            order = self._random.random() if self._phase is Phase.STRANDED else weight
            return is_caught, target == FINISH, is_risky, position in patrol_model.visitors, order

        known = [move for move in graph.moves_of(cell) if graph.weight(move) < inf]
        return min(known, key=unease, default=cell * self._width + graph.rules.actions[0].variants[0].motion)

    def _still_wanted(self) -> list[Move]:
        if not self.wanted:
            return []
        spent = self.frontier.retry_budget.spent
        self.wanted = [
            probe for probe in self.wanted if probe not in spent and self._memory.is_untried(probe)
        ]
        return self.wanted
