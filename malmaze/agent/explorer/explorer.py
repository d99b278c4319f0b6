"""The explorer: it spends thought to save runs."""

from itertools import islice
from math import inf
from random import Random

from ...missions.model.movement import GOAL, HAZARD
from ...missions.model.routes import FINISH, Leg, Route, weight
from ...missions.model.rules import Observation, Rules
from ...missions.model.value_iteration import Policy, best_policy
from ..q_learning import QTable
from ..settings import Settings
from .audit import audit_policy
from .expedition import Expedition
from .frontier import TOLERANCE, Frontier
from .known_graph import Probe
from .learned_model import cautious_model
from .memory import Memory
from .navigation import Trail, dodge, head_for, legs_from, nearest_first
from .proof import best_known_route, best_possible_route
from .values import policy_values, route_values

UNKNOWN = -2  # where the last leg of a plan leads, when it is a probe
_NEARBY_CELLS = 25
_SAFE_ENOUGH = 0.3  # a probe's score
_SMALL_GRAPH, _LARGE_GRAPH = 100, 1_000  # cells
_HIGHEST_CONFIDENCE = 0.9999
_REVIEWS = 4  # while a large graph doubles


class Explorer:
    def __init__(self, rules: Rules, settings: Settings):
        self.finished = False
        self._rules, self._settings = rules, settings
        self._random = Random(settings.seed)
        self._started = False
        self._plan: list[Leg] = []  # next leg last
        self._expected = 0
        self._probe: Probe | None = None
        self._idle_until = 0
        self._stranded = False
        self._run_cost, self._best_played, self._last_exploited_cost = 0.0, inf, inf
        self._reviewed_at = self._exploited_at = 0
        self._insisted: list[Probe] = []
        self._barred: dict[int, int] = {}
        self._expedition: Expedition | None = None
        self._abandoned: set[Probe] = set()  # though they could matter
        self._has_abandoned_watch = self._passed_audit = False
        self._policy: Policy | None = None
        self._route: Route | None = None

    @property
    def proved(self) -> bool:
        if not self.finished or self._rules.has_chance or self._best_played == inf:
            return False
        # The proof does not count a quota's reward, which a route of the greatest length would set off.
        return not (self._rules.cut_off_by_quota and len(self._best_route().legs) == self._rules.max_steps)

    @property
    def confidence(self) -> float | None:
        """How sure it is that its policy is within the audit's shortfall of the optimum."""
        if not self._passed_audit or self._memory.inference.doubt >= 1:
            return None
        return min(_HIGHEST_CONFIDENCE, 1 - self._memory.inference.doubt)

    @property
    def waiting_for(self) -> str | None:
        """The stroke of luck without which it cannot go on."""
        return str(self._expedition) if self._expedition else None

    def act(self, observation: Observation) -> int:
        if not self._started:
            self._started = True
            self._memory = Memory(self._rules, observation)
            self._frontier = Frontier(
                self._memory.graph, self._memory.risk, self._settings.sight, self._settings.seed
            )
        cell, step = self._memory.graph.numbers[observation.position], observation.step
        if self._expedition:
            if self._expedition.is_current:
                return self._expedition.action(cell, step)
            if not self._expedition.probes:
                self._idle_until = 2 * step  # watch as long again
            self._expedition = None
        if not self._plan_holds(cell, step):
            self._replan(cell, step)
        action, self._expected = self._plan.pop()
        return action

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        memory = self._memory
        graph = memory.graph
        memory.digest(before, action, reward, after)
        if memory.graph is not graph:
            graph = memory.graph
            self._frontier = Frontier(graph, memory.risk, self._settings.sight, self._settings.seed)
            self._plan, self._insisted, self._barred, self._abandoned = [], [], {}, set()
        variant = self._rules.actions[action].variants[0]
        if outcome := graph.outcomes[graph.numbers[before.position]][variant.motion]:
            self._run_cost += weight(graph.relative_payoff(outcome) - variant.cost)
        if after.ending:
            if after.ending == GOAL:
                self._best_played = min(self._best_played, self._run_cost)
            self._run_cost, self._expected, self._idle_until, self._stranded = 0.0, 0, 0, False
            self._policy = self._route = self._probe = None
            self._frontier.retry_budget.end_run()
            self._prepare_run()

    def best_action(self, observation: Observation) -> int:
        if self._rules.has_chance:
            cell = self._memory.graph.numbers.get(observation.position)
            return 0 if cell is None else self._best_policy().action(cell, observation.step)
        legs = self._best_route().legs
        return legs[observation.step][0] if observation.step < len(legs) else 0

    @property
    def q_table(self) -> QTable:
        if self._rules.has_chance:
            return policy_values(self._memory, self._best_policy())
        route = self._best_route()
        return route_values(self._memory, route if route.legs else None)

    def _best_policy(self) -> Policy:
        self._policy = self._policy or best_policy(cautious_model(self._memory))
        return self._policy

    def _best_route(self) -> Route:
        if self._route is None:
            route = best_known_route(self._memory.graph, self._memory.patrol_model, self._best_played < inf)
            self._route = route or Route(inf, [])
        return self._route

    def _plan_holds(self, cell: int, step: int) -> bool:
        if not self._plan or cell != self._expected:
            return False
        graph, patrol_model = self._memory.graph, self._memory.patrol_model
        if self._probe and not self._memory.is_untried(self._probe):
            return False
        target = self._plan[-1][1]
        if (
            step >= patrol_model.until
            and target >= 0
            and patrol_model.may_catch(graph.positions[target], step)
        ):
            if not self._probe:  # a route that outran what has been watched: watch as long again
                self._idle_until = 2 * step + 2
            return False
        return True

    def _follow(self, legs: list[Leg] | None, probe: Probe | None = None) -> bool:
        if legs is None:
            return False
        self._plan, self._probe = legs[::-1], probe
        if probe:
            self._frontier.retry_budget.note(probe)
            self._plan.insert(0, (self._memory.graph.action_for[probe[1]], UNKNOWN))
        return True

    def _go_probe(self, origin: int, step: int, legs: list[Leg] | None, probe: Probe) -> bool:
        legs = (
            None if legs is None else dodge(self._memory.graph, self._memory.patrol_model, origin, step, legs)
        )
        return legs is not None and step + len(legs) < self._rules.max_steps and self._follow(legs, probe)

    def _replan(self, cell: int, step: int) -> None:
        """In the middle of a run: probe on while that is of use, then finish the run."""
        if step >= self._idle_until and not self._stranded:
            self._review()
            if self._probe_from(cell, step) or self._head_for_goal(cell, step):
                return
            self._stranded = True
        self._follow([self._idle_leg(cell, step)])

    def _probe_from(self, origin: int, step: int) -> bool:
        graph, frontier = self._memory.graph, self._frontier
        for probe in self._open_insisted():
            if self._go_probe(origin, step, head_for(graph, origin, probe[0]), probe):
                return True
        top = frontier.top()
        if top is None:
            return False
        trail: Trail = {}
        best, choice = inf, None
        for cell, steps in islice(nearest_first(graph, origin, trail), _NEARBY_CELLS):
            fare = frontier.step_price * steps
            if top[0] + fare >= best or step + steps >= self._rules.max_steps:
                break
            for motion in graph.open[cell]:
                if (score := frontier.score(cell, motion) + fare) < best:
                    best, choice = score, (cell, motion)
        (x, _, z), (far_x, _, far_z) = graph.positions[origin], graph.positions[top[1]]
        if top[0] + frontier.step_price * (abs(x - far_x) + abs(z - far_z)) < best and self._go_probe(
            origin, step, head_for(graph, origin, top[1]), top[1:]
        ):
            return True
        return choice is not None and self._go_probe(origin, step, legs_from(trail, choice[0]), choice)

    def _head_for_goal(self, cell: int, step: int) -> bool:
        graph = self._memory.graph
        if FINISH not in graph.came_by:
            return False
        last, action = graph.came_by[FINISH]
        legs = head_for(graph, cell, last)
        return legs is not None and self._follow(
            dodge(graph, self._memory.patrol_model, cell, step, [*legs, (action, FINISH)])
        )

    def _idle_leg(self, cell: int, step: int) -> Leg:
        """Keep clear of zombies. With nothing left to reach, end the run rather than wait out a long one."""
        graph, patrol_model = self._memory.graph, self._memory.patrol_model
        if self._stranded and self._rules.max_steps - step > 100:
            for motion, action in graph.action_for.items():
                if (outcome := graph.outcomes[cell][motion]) and outcome.ending == HAZARD:
                    return action, UNKNOWN

        def unease(link: tuple[float, int, int]) -> tuple[bool, bool, bool, bool, float]:
            position = graph.positions[link[1]]
            order = self._random.random() if self._stranded else link[0]
            caught = link[1] != FINISH and patrol_model.may_catch(position, step)
            return (
                caught,
                link[1] == FINISH,
                link[0] >= graph.safe_cost,
                position in patrol_model.visitors,
                order,
            )

        _, target, action = min(graph.links[cell], key=unease, default=(0, UNKNOWN, 0))
        return action, target

    def _review(self, force: bool = False) -> None:
        """Refresh the frontier: after every discovery in a small maze, now and then in a large one."""
        memory, frontier = self._memory, self._frontier
        news = memory.discoveries - self._reviewed_at
        goal_known = FINISH in memory.graph.came_by
        due = news * _REVIEWS > max(0, len(memory.graph.positions) - _SMALL_GRAPH) or (
            goal_known and frontier.optimism is None
        )
        if force or due:
            self._reviewed_at = memory.discoveries
            frontier.rebuild(memory.optimism() if goal_known else None)

    def _prepare_run(self) -> None:
        """Between runs: plan the next one, or find that none is needed."""
        self._plan = []
        if self._expedition and self._expedition.is_current:
            if self._expedition.is_worth_going_on:
                return
            self._abandon(self._expedition)
        self._expedition = None
        self._review()
        if self._exploit() or self._probe_from_start():
            return
        if self._rules.has_chance:
            self._audit_policy()
        else:
            self._audit_route()

    def _exploit(self) -> bool:
        """Play a better known route before taking real risks for the sake of the proof."""
        graph = self._memory.graph
        known = graph.cost[FINISH]
        if self._rules.has_chance or known >= min(self._best_played, self._last_exploited_cost) - TOLERANCE:
            return False
        top = self._frontier.top()
        if top and top[0] < _SAFE_ENOUGH:
            return False
        if (self._memory.discoveries - self._exploited_at) * _REVIEWS < len(graph.positions) - _LARGE_GRAPH:
            return False
        self._last_exploited_cost, self._exploited_at = known, self._memory.discoveries
        route = best_known_route(graph, self._memory.patrol_model)
        self._frontier.delay = route.cost - known if route else inf
        if self._frontier.delay > TOLERANCE:
            self._frontier.rebuild()
        return route is not None and route.cost < self._best_played - TOLERANCE and self._follow(route.legs)

    def _probe_from_start(self) -> bool:
        graph, watched = self._memory.graph, self._memory.patrol_model.until
        for probe in self._open_insisted():
            if self._go_probe(0, 0, legs_from(graph.came_by, probe[0]), probe):
                return True
        while top := self._frontier.top():
            # A way that the zombies bar is left to the audit, until they have been watched twice as long.
            if watched > 2 * self._barred.get(top[1], -1):
                if self._go_probe(0, 0, legs_from(graph.came_by, top[1]), top[1:]):
                    return True
                self._barred[top[1]] = watched
            self._frontier.drop_top()
        return False

    def _open_insisted(self) -> list[Probe]:
        spent = self._frontier.retry_budget.spent
        self._insisted = [
            each for each in self._insisted if each not in spent and self._memory.is_untried(each)
        ]
        return self._insisted

    def _audit_route(self) -> None:
        """Follow the best route that could exist, unless one as good has been played: that is the proof."""
        memory = self._memory
        route = best_possible_route(
            memory.graph, memory.patrol_model, memory.optimism(), below=self._best_played - TOLERANCE
        )
        self.finished = not self._follow(route.legs if route else None)

    def _audit_policy(self) -> None:
        """Go after what could still move the best policy's value. Finish once nothing can."""
        memory = self._memory
        while True:
            probes, must_watch, has_route = audit_policy(memory, self._abandoned)
            self._insisted = [probe for probe in probes if probe[1] in memory.graph.action_for]
            if self._probe_from_start():
                return
            self._insisted = []
            options = [Expedition(memory, probes, has_route)] if probes else []
            if must_watch and not (has_route and self._has_abandoned_watch):
                options.append(Expedition(memory, [], has_route))
            expedition = max(options, key=lambda option: option.chance, default=None)
            if expedition and expedition.is_worth_going_on:
                self._expedition = expedition
                return
            if not (expedition and has_route):
                break
            self._abandon(expedition)
        self.finished = True
        self._passed_audit = has_route and not must_watch and not any(map(memory.is_untried, self._abandoned))

    def _abandon(self, expedition: Expedition) -> None:
        self._abandoned.update(expedition.probes)
        self._has_abandoned_watch |= not expedition.probes
