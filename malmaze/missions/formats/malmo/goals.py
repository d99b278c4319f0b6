"""Which of a mission's endings are goals. Malmo does not say, so it is read from what they pay."""

from collections.abc import Callable, Iterator
from math import dist, floor

from ...engine.handlers import BlockMatch, Handlers, Marker, Quit
from ...model.pickups import Pickup
from ...model.terrain import World
from ...world.blocks import Block

OWN_ENDINGS = {"goal": True, "lava": False}  # in an exported level, whatever they pay
_LAVA_OR_FIRE, _WATER, _BLOCK, _PLACE = range(4)  # endings, from the least likely to be meant as a goal


def with_goals(world: World, is_level: bool, note: Callable[[Quit], None] | None) -> Handlers:
    """The endings that pay are goals. If none does, and there is a `note` to tell, a free one is taken."""
    payoffs = {}
    for rule in world.handlers.quits:
        for part, payoff in _parts(world, rule):
            payoffs[part] = payoff + world.handlers.end_reward(rule.description)
    named = {rule: OWN_ENDINGS.get(rule.description) if is_level else None for rule in payoffs}
    goals = {rule for rule, payoff in payoffs.items() if (payoff > 0 if named[rule] is None else named[rule])}
    if not goals and note:
        # A reward that ends nothing is more likely a goal whose quit was forgotten.
        has_prize = any(reward.amount > 0 for reward in world.handlers.rewards)
        least = _PLACE if has_prize else _WATER
        free = [rule for rule, payoff in payoffs.items() if payoff == 0 and _likelihood(rule) >= least]
        goals = {rule for rule in free if _likelihood(rule) == max(map(_likelihood, free))}
        for rule in [rule for rule in free if rule in goals][:1]:
            note(rule)
    # A live client tells its endings apart by their descriptions.
    quits = (
        rule._replace(is_goal=rule in goals, description=rule.description or _name(rule)) for rule in payoffs
    )
    return world.handlers._replace(quits=tuple(quits))


def _name(rule: Quit) -> str:
    return rule.trigger.stack.name if isinstance(rule.trigger, Pickup) else str(rule.trigger)


def _likelihood(rule: Quit) -> int:
    """Of an ending that pays nothing being meant as the goal."""
    if isinstance(rule.trigger, Marker):
        return _PLACE
    block = Block(rule.trigger.names[0])
    if block.shape != "fluid":
        return _BLOCK
    return _WATER if block.liquid == "water" else _LAVA_OR_FIRE


def _parts(world: World, rule: Quit) -> Iterator[tuple[Quit, float]]:
    """One entry can name several blocks that pay differently, so each gets a rule of its own."""
    handlers, trigger = world.handlers, rule.trigger
    markers = [(each.trigger, each.amount) for each in handlers.rewards if isinstance(each.trigger, Marker)]
    if isinstance(trigger, Pickup):
        yield rule, sum(amount for at, amount in markers if at == trigger)
        return
    markers = [(at, amount) for at, amount in markers if not isinstance(at, Pickup)]
    if isinstance(trigger, Marker):
        near = sum(
            amount
            for at, amount in markers
            if dist(at[:3], trigger[:3]) <= max(at.tolerance, trigger.tolerance)
        )
        yield (
            rule,
            near
            + sum(each.amount for block in _touched(world, trigger) for each in handlers.rewards_for(block)),
        )
        return
    for name in trigger.names:
        match = trigger._replace(names=(name,))
        drawn = [block for block in world.palette if match.covers(block, lenient=True)]
        payoffs = {
            block: sum(each.amount for each in handlers.rewards_for(block))
            + sum(amount for at, amount in markers if block in _touched(world, at))
            for block in drawn or [Block(name, (*match.colours, None)[0], (*match.variants, None)[0])]
        }
        if len(set(payoffs.values())) == 1:
            yield rule._replace(trigger=match), payoffs.popitem()[1]
            continue
        for block, payoff in payoffs.items():
            colours, variants = (
                (each,) if each else () for each in (block.actual_colour, block.actual_variant)
            )
            yield rule._replace(trigger=BlockMatch((name,), colours, variants)), payoff


def _touched(world: World, marker: Marker) -> set[Block]:
    x, y, z = floor(marker.x), round(marker.y), floor(marker.z)
    return {world.voxels[x, level, z] for level in (y - 1, y, y + 1)}
