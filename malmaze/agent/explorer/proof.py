"""Planning the episodes in a maze without chance, until nothing unknown could beat the best route played.

The best route of the hopeful model is at least as good as the optimum. Playing it as far as its first guess
either bears it out or teaches something. Once it is no better than a route that has been played, that route
is the optimum: this is the proof.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from ...missions.model.decision_process import Model
from ...missions.model.movement import CUT_OFF
from ...missions.model.route_planner import plan_route
from ...missions.model.routes import FINISH
from ...missions.model.rules import Observation
from .frontier import REVIEWS, SAFE_ENOUGH, TOLERANCE
from .known_graph import LARGE_GRAPH
from .learned_model import best_finish, cautious_model, hopeful_route_model
from .memory import Memory
from .packed_table import PackedTable
from .path_tree import Move
from .patrol_model import WatchedPatrols
from .pilot import Pilot
from .prize_model import wanted_prizes, worth
from .values import route_values

_PATIENCE = 8  # episodes in a row that teach nothing, after which the world is taken to be fickle


class Route(NamedTuple):
    reward: float  # without what the cut-off pays
    moves: list[Move]
    is_exact: bool = True  # whether it is surely the best of its model


NO_ROUTE = Route(-inf, [])


class RouteProof:
    confidence = waiting_for = None

    def __init__(self, memory: Memory):
        self._memory, self._graph = memory, memory.graph
        self._moves: list[Move] = []  # of this episode
        self._rewards: list[float] = []
        self._best_played = self._last_planned = NO_ROUTE
        self._was_best_planned = False
        self._best_known: Route | None = None  # until the next episode ends
        self._exploited = _Exploit(cost=inf, prizes=0, discoveries=0, watched=0)
        rules = memory.rules
        self._ideal = best_finish(rules) + worth(rules, wanted_prizes(rules))  # a route that costs nothing
        self._last_audit: tuple[int, ...] = ()  # how much was known then
        self._idle_audits = 0
        self.finished = self._is_proved = False

    @property
    def proved(self) -> bool:
        rules = self._memory.rules
        if not self._is_proved or self._memory.surprises:
            return False
        # The proof does not count a quota's reward, which a route of the greatest length would set off.
        at_the_quota = rules.cut_off_by_quota and len(self._delivered().moves) == rules.max_steps
        return rules.ends_by_clock or not at_the_quota

    @property
    def packed_table(self) -> PackedTable:
        return route_values(self._memory, self._delivered().moves)

    def best_action(self, observation: Observation) -> int:
        moves, step = self._delivered().moves, observation.step
        return self._graph.action_for[moves[step] % self._graph.width] if step < len(moves) else 0

    def act(self, pilot: Pilot, observation: Observation) -> int:
        return self._graph.action_for[pilot.next_move(observation) % self._graph.width]

    def note_step(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        """In a training that is resumed, the action is the saved one, which need not be the pilot's."""
        graph = self._graph
        if (cell := graph.numbers[before.heading].get(before.position)) is not None:
            self._moves.append(cell * graph.width + graph.rules.actions[action].variants[0].motion)
        if reward > 0 and not after.ending:  # as in the model, a reward that could be farmed does not count
            reward = min(reward, worth(self._memory.rules, after.collected & ~before.collected))
        self._rewards.append(reward)

    def note_routine(self, moves: list[Move], rewards: list[float]) -> None:
        self._moves += moves
        self._rewards += rewards if max(rewards) <= 0 else [min(reward, 0.0) for reward in rewards]

    def end_run(self, last: Observation) -> None:
        rules = self._memory.rules
        is_whole = len(self._moves) == last.step and self._moves[0] < self._graph.width  # from the start on
        if last.ending == rules.success and is_whole:
            reward = sum(self._rewards)
            if last.ending == CUT_OFF or (rules.cut_off_by_quota and last.step == rules.max_steps):
                reward -= rules.cut_off_reward
            if reward > self._best_played.reward:
                self._best_played = Route(reward, self._moves)
                self._was_best_planned = self._moves == self._last_planned.moves
        self._moves, self._rewards, self._best_known = [], [], None

    def plan_run(self, pilot: Pilot) -> None:
        pilot.frontier.review()
        if (self._is_time_to_exploit(pilot) and self._exploit(pilot)) or pilot.set_out():
            return
        # The pilot drops probes by what it takes to be the route to beat. Were that out of date, the audit
        # would have to find them one by one, each with a search of the whole graph.
        is_outdated = self._graph.is_large and self._is_route_to_beat_outdated()
        if not (is_outdated and (self._exploit(pilot) or pilot.set_out())):
            self._audit(pilot)

    def _is_time_to_exploit(self, pilot: Pilot) -> bool:
        """A better known route is played before real risks are taken for the sake of the proof."""
        memory, graph, last = self._memory, self._graph, self._exploited
        is_cheaper = self._has_found_a_cheaper_way() and self._may_know_a_better_route()
        if not (is_cheaper or memory.prize_model.prizes_found > last.prizes):
            return False
        if (memory.discoveries - last.discoveries) * REVIEWS < graph.size - LARGE_GRAPH:
            return False
        top_score, _ = pilot.frontier.top() or (inf, None)
        return top_score >= SAFE_ENOUGH

    def _is_route_to_beat_outdated(self) -> bool:
        has_watched_longer = self._memory.patrol_model.until > self._exploited.watched
        return (self._has_found_a_cheaper_way() or has_watched_longer) and self._may_know_a_better_route()

    def _has_found_a_cheaper_way(self) -> bool:
        """Since the best known route was last worked out."""
        return self._graph.cheapest.costs[FINISH] < self._exploited.cost - TOLERANCE

    def _may_know_a_better_route(self) -> bool:
        """Whether the cheapest known way, if nothing barred it, would beat the best route played."""
        return self._graph.cheapest.costs[FINISH] < self._ideal - self._best_played.reward - TOLERANCE

    def _exploit(self, pilot: Pilot) -> bool:
        """Work out the best known route, tell the pilot what it costs, and play it unless that was done."""
        memory, graph, frontier = self._memory, self._graph, pilot.frontier
        graph.cheapest.refresh()
        cost, prizes = graph.cheapest.costs[FINISH], memory.prize_model.prizes_found
        self._exploited = _Exploit(cost, prizes, memory.discoveries, memory.patrol_model.until)
        route = self._known_route(memory.rules.max_steps)
        if graph.knows_a_goal:
            frontier.detour_cost = self._ideal - route.reward - cost
            if frontier.detour_cost > TOLERANCE:
                frontier.rebuild()
        return self._play_if_better(pilot, route)

    def _audit(self, pilot: Pilot) -> None:
        """Play the best route that could exist, unless one as good has been played."""
        memory = self._memory
        knowledge = (self._graph.known, memory.prize_model.news, memory.patrol_model.until)
        self._idle_audits = self._idle_audits + 1 if knowledge == self._last_audit else 0
        is_first, self._last_audit = not self._last_audit, knowledge
        if self._idle_audits >= _PATIENCE:
            self.finished = True
            return
        # The pilot has tried all that its bounds gave hope for, so they are mostly enough for the proof.
        optimism = memory.optimism(however_old=is_first)
        route = self._plan(lambda: hopeful_route_model(memory, WatchedPatrols(memory.patrol_model), optimism))
        if self._play_if_better(pilot, route):
            return
        if not route.is_exact and self._play_if_better(pilot, self._known_route(memory.rules.max_steps)):
            return
        self.finished, self._is_proved = True, route.is_exact and bool(self._best_played.moves)

    def _play_if_better(self, pilot: Pilot, route: Route) -> bool:
        is_better = route.reward > self._best_played.reward + TOLERANCE
        if is_better:
            self._last_planned = route
            guesses = (step for step, move in enumerate(route.moves) if self._memory.is_untried(move))
            pilot.follow(route.moves[: next(guesses, len(route.moves)) + 1])
        return is_better

    def _delivered(self) -> Route:
        if self._is_proved and self._was_best_planned and self._graph.is_large and not self._memory.surprises:
            return self._best_played  # planning it again would take long, and find none that is plainer
        if self._best_known is None:
            memory, played = self._memory, self._best_played
            # With a route in hand, it does not rely on steps at which the zombies were never watched.
            known = self._known_route(memory.patrol_model.until if played.moves else memory.rules.max_steps)
            # Of two that are as good the planned one is the plainer, but it may hide a penalty.
            margin = TOLERANCE if memory.rules.prizes else -TOLERANCE
            is_trusted = not memory.surprises
            self._best_known = played if is_trusted and known.reward < played.reward + margin else known
        return self._best_known if self._best_known.moves else self._best_played

    def _known_route(self, max_steps: int) -> Route:
        def make_model() -> Model:
            model = cautious_model(self._memory, WatchedPatrols(self._memory.patrol_model))
            return model._replace(rules=model.rules._replace(max_steps=max_steps))

        return self._plan(make_model)

    def _plan(self, make_model: Callable[[], Model]) -> Route:
        """The model is made twice, so that a large one is not held during the search."""
        route, is_exact, _ = plan_route(make_model())
        if route is None:
            return NO_ROUTE._replace(is_exact=is_exact)
        model = make_model()
        rules, cell, moves, reward, prizes = model.rules, 0, [], 0.0, set[int]()
        for action, target in route.legs:
            _, motion, cost = rules.actions[action].variants[0]
            moves.append(cell * self._graph.width + motion)
            reward += model.payoffs.item(motion, cell) - cost
            prizes.update(model.prizes.get((motion, cell), ()))
            cell, has_won = target, model.wins.item(motion, cell)
        reward += sum(rules.prizes[prize] for prize in prizes) + (0.0 if has_won else rules.items_reward)
        return Route(reward, moves, is_exact)


class _Exploit(NamedTuple):
    """How things stood when the best known route was last worked out."""

    cost: float  # of the cheapest way to a goal
    prizes: int  # that had been found
    discoveries: int
    watched: int  # steps, of the zombies
