"""Whether anything unknown could still beat the best known policy, in a maze with chance.

This is the explore-or-exploit argument of E3 and R-max. The hopeful model's value is at least the optimum.
A policy's true value differs from its value in either model by no more than its chance of meeting something
unknown, times the span of the rewards. Once that is small for the best policies of both models, the cautious
policy is near the optimum. Unknown are the untried motions, and the steps at which no zombie was watched.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from ...missions.model.decision_process import Model
from ...missions.model.patrols import Patrols
from ...missions.model.routes import FINISH
from ...missions.model.value_iteration import Policy, best_policy, can_win, induce, motions_made
from .known_graph import Probe
from .learned_model import cautious_model, hopeful_model, reward_span
from .memory import Memory

SHORTFALL = 0.001  # the share of the optimum by which a policy that passes can fall short of it
_CAUSES = 6  # of a shortfall, which share it: five are weighed below, and one is left for rounding


class Doubts(NamedTuple):
    """What stands between the explorer and a policy that it can vouch for."""

    probes: list[Probe]
    must_watch: bool  # the zombies, for longer
    has_route: bool


def audit_policy(memory: Memory, abandoned: Container[Probe]) -> Doubts:
    graph, patrol_model = memory.graph, memory.patrol_model
    has_unwatched_steps = bool(patrol_model.visitors) and patrol_model.until < memory.rules.max_steps
    if FINISH in graph.came_by:
        cautious = cautious_model(memory)
        hopeful = hopeful_model(memory, cautious, abandoned)
        runs_late = False
        for model in (hopeful, cautious):
            policy = best_policy(model)
            probes, is_late = _reliance(memory, model, policy)
            runs_late |= is_late
            if probes := [probe for probe in probes if probe not in abandoned]:
                return Doubts(probes, must_watch=False, has_route=True)
        if can_win(cautious, policy):
            must_watch = has_unwatched_steps and (runs_late or _could_gain_later(memory, hopeful, policy))
            return Doubts([], must_watch, has_route=True)
    return Doubts(graph.untried(), has_unwatched_steps, has_route=False)


def _margin(policy: Policy) -> float:
    return SHORTFALL * max(abs(policy.value), 1.0) / _CAUSES


def _reliance(memory: Memory, model: Model, policy: Policy) -> tuple[list[Probe], bool]:
    """The untried motions that a policy meets too often to ignore, and whether it outlasts the watch so."""
    graph = memory.graph
    retry_for = {place: probe for probe, place in memory.retries().items()}
    chances: dict[Probe, float] = defaultdict(float)
    unwatched = 0.0
    for step, cell, motion, chance in motions_made(model, policy):
        outcome = graph.outcomes[cell][motion]
        if outcome is None:
            chances[cell, motion] += chance
        elif retry_for and (retry := retry_for.get(outcome.position[::2])):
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
