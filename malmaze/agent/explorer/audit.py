"""Planning the episodes in a maze with chance, until nothing unknown could beat the best known policy.

This is the explore-or-exploit argument of E3 and R-max. The hopeful model's value is at least the optimum.
A policy's true value differs from its value in either model by no more than its chance of meeting something
unknown, times the span of the rewards. Once that is small for the best policies of both models, the cautious
policy is near the optimum. Unknown are the untried moves, and the steps at which no zombie was watched.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from ...missions.model.decision_process import Model
from ...missions.model.patrols import Patrols
from ...missions.model.rules import Observation
from ...missions.model.value_iteration import Policy, best_policy, can_win, induce, motions_made
from ..settings import SHORTFALL
from .expedition import Expedition
from .learned_model import Unfolded, cautious_states, hopeful_states, reward_span
from .memory import Memory
from .packed_table import PackedTable
from .path_tree import Move
from .pilot import Pilot
from .prize_hunt import PrizeHunt
from .values import policy_values

_CAUSES = 6  # of a shortfall, which share it: five are weighed below, and one is left for rounding
_HIGHEST_CONFIDENCE = 0.9999


class Doubts(NamedTuple):
    """What stands between the explorer and a policy that it can vouch for."""

    probes: list[Move]
    must_watch: bool  # the zombies, for longer
    has_route: bool


class PolicyAudit:
    proved = False

    def __init__(self, memory: Memory):
        self._memory = memory
        self._expedition: Expedition | None = None
        self._hunt: PrizeHunt | None = None
        self._abandoned: set[Move] = set()  # though they could matter
        self._has_abandoned_watch = False
        self._delivered: tuple[Unfolded, Policy] | None = None  # until the next episode ends
        self.finished = self._has_passed = False

    @property
    def confidence(self) -> float | None:
        """How sure it is that its policy is within SHORTFALL of the optimum."""
        memory = self._memory
        if not self._has_passed or memory.inference.doubt >= 1 or memory.surprises:
            return None
        return min(_HIGHEST_CONFIDENCE, 1 - memory.inference.doubt)

    @property
    def waiting_for(self) -> str | None:
        return str(self._expedition) if self._expedition else None

    @property
    def packed_table(self) -> PackedTable:
        return policy_values(self._memory, *self._best_policy())

    def best_action(self, observation: Observation) -> int:
        unfolded, policy = self._best_policy()
        state = unfolded.number(self._memory, observation)
        return 0 if state is None else policy.action(state, observation.step)

    def act(self, pilot: Pilot, observation: Observation) -> int:
        if self._hunt and (action := self._hunt.action(observation)) is not None:
            return action
        if self._expedition:
            if (action := self._expedition.action(observation)) is not None:
                return action
            if not self._expedition.probes:
                pilot.watch(2 * observation.step)  # as long again
            self._expedition = None
        return pilot.graph.action_for[pilot.next_move(observation) % pilot.graph.width]

    def note_step(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        """What one episode paid says little of a policy."""

    def end_run(self, last: Observation) -> None:
        self._delivered = None

    def plan_run(self, pilot: Pilot) -> None:
        if self._expedition and self._expedition.is_current:
            if self._expedition.is_worth_going_on:
                return
            self._abandon(self._expedition)
        if self._hunt and self._hunt.is_current:
            self.finished = not self._hunt.is_worth_going_on
            return
        self._expedition = self._hunt = None
        pilot.frontier.review()
        if not pilot.set_out():
            self._audit(pilot)

    def _audit(self, pilot: Pilot) -> None:
        """Go after what could still move the best policy's value. Finish once nothing can."""
        memory = self._memory
        while True:
            probes, must_watch, has_route = find_doubts(memory, self._abandoned)
            pilot.wanted = list(filter(memory.graph.is_worth_trying, probes))
            if pilot.set_out():
                return
            pilot.wanted = []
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
        if memory.rules.prizes:
            # Under chance it cannot always tell which move paid a prize, so it vouches for no order.
            self._hunt = PrizeHunt(memory, least_gain=SHORTFALL)
            self.finished = not self._hunt.is_worth_going_on
            return
        self.finished = True
        self._has_passed = has_route and not must_watch and not any(map(memory.is_untried, self._abandoned))

    def _abandon(self, expedition: Expedition) -> None:
        self._abandoned.update(expedition.probes)
        self._has_abandoned_watch |= not expedition.probes

    def _best_policy(self) -> tuple[Unfolded, Policy]:
        if self._delivered is None:
            unfolded = cautious_states(self._memory)
            self._delivered = unfolded, best_policy(unfolded.model)
        return self._delivered


def find_doubts(memory: Memory, abandoned: Container[Move]) -> Doubts:
    graph, patrol_model, rules = memory.graph, memory.patrol_model, memory.rules
    has_unwatched_steps = bool(patrol_model.visitors) and patrol_model.until < rules.max_steps
    if graph.knows_a_goal or rules.items_needed or rules.ends_by_clock:
        cautious = cautious_states(memory)
        hopeful = hopeful_states(memory, cautious, abandoned)
        runs_late = False
        for model in (hopeful, cautious.model):
            policy = best_policy(model)
            probes, is_late = _reliance(memory, cautious._replace(model=model), policy)
            runs_late |= is_late
            if probes := [probe for probe in probes if probe not in abandoned]:
                return Doubts(probes, must_watch=False, has_route=True)
        if can_win(cautious.model, policy):
            must_watch = has_unwatched_steps and (runs_late or _could_gain_later(memory, hopeful, policy))
            return Doubts([], must_watch, has_route=True)
    return Doubts(graph.untried(), has_unwatched_steps, has_route=False)


def _margin(policy: Policy) -> float:
    return SHORTFALL * max(abs(policy.value), 1.0) / _CAUSES


def _reliance(memory: Memory, unfolded: Unfolded, policy: Policy) -> tuple[list[Move], bool]:
    """The untried moves that a policy meets too often to ignore, and whether it outlasts the watch so."""
    graph = memory.graph
    retry_for = {place: probe for probe, place in memory.retries().items()}
    chances: dict[Move, float] = defaultdict(float)
    unwatched = 0.0
    for step, state, motion, chance in motions_made(unfolded.model, policy):
        move = unfolded.move(state, motion)
        outcome = graph.outcome_with(move, unfolded.states[state].life)
        if outcome is None:
            chances[move] += chance
        elif retry_for and (retry := retry_for.get(outcome.position[::2])) is not None:
            chances[retry] += chance
        if step == memory.patrol_model.until:
            unwatched += chance
    negligible = _margin(policy) / (reward_span(memory.rules) + policy.goal_bonus)
    ignored, kept = 0.0, set()
    for probe in sorted(chances, key=chances.__getitem__):
        ignored += chances[probe]
        if ignored > negligible:
            kept.add(probe)
    return [probe for probe in chances if probe in kept], unwatched > negligible


def _could_gain_later(memory: Memory, hopeful: Model, policy: Policy) -> bool:
    """Whether a better policy would exist if the zombies vanished after the last step that was watched."""
    rules, watched, bonus = memory.rules, memory.patrol_model.until, policy.goal_bonus
    later = hopeful._replace(rules=rules._replace(max_steps=rules.max_steps - watched), patrols=Patrols())
    early = hopeful._replace(rules=rules._replace(max_steps=watched))
    gain = induce(early, bonus, final_values=induce(later, bonus).values).value - induce(hopeful, bonus).value
    return gain > _margin(policy)
