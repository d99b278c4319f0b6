"""A maze's handlers with another goal, or with other rewards."""

from math import dist

from ..engine.handlers import (
    DIED,
    EACH_LANDING,
    ONCE_ONLY,
    ONCE_PER_BLOCK,
    BlockMatch,
    Handlers,
    Marker,
    Quit,
    Reward,
)
from ..engine.player import Point
from ..engine.quits import REACHING, TOUCHING
from ..model.pickups import Pickup
from ..model.terrain import World
from ..model.tiles import GOAL_TILE, TILES, TRAP
from ..world.blocks import BLOCK_TYPES, Block

_GOAL_TOLERANCE = 0.5  # Malmo's default, which reaches no other column


def goal_at(point: Point) -> Marker:
    return Marker(*point, _GOAL_TOLERANCE)


def with_goal(world: World, trigger: BlockMatch | Marker) -> Handlers:
    """The goals so far become plain blocks, and the new one pays what the best of them did."""
    handlers = world.handlers
    goals = [rule for rule in handlers.quits if rule.is_goal]
    amounts = [
        handlers.end_reward(goal.description)
        + sum(each.amount for each in handlers.rewards if _pays_for(world, each, goal.trigger))
        for goal in goals
    ]
    handlers = _without_goal_rewards(world, handlers)
    handler = TOUCHING if isinstance(trigger, BlockMatch) else REACHING
    others = (rule for rule in handlers.quits if not rule.is_goal and rule.trigger != trigger)
    order = tuple(dict.fromkeys((*handlers.quit_order, handler))) if handlers.quit_order else ()
    handlers = handlers._replace(
        quits=(Quit(trigger, "goal", True, handler=handler), *others), quit_order=order
    )
    return with_goal_reward(world, handlers, max(amounts, default=0) or TILES[GOAL_TILE].reward)


def with_goal_reward(world: World, handlers: Handlers, amount: float) -> Handlers:
    handlers = _without_goal_rewards(world, handlers)
    paying = (Reward(rule.trigger, amount, ONCE_ONLY) for rule in handlers.quits if rule.is_goal)
    return _numbered(handlers, [*paying, *handlers.rewards])


def with_death_reward(handlers: Handlers, amount: float) -> Handlers:
    others = (entry for entry in handlers.end_rewards if entry[0] != DIED)
    return handlers._replace(end_rewards=(*others, (DIED, amount)))


def with_block_reward(handlers: Handlers, name: str, amount: float) -> Handlers:
    """It is paid as before or, if it was not paid or went by the clock, like a level's own tile."""
    block = TILES[TRAP].block if name == "trap" else Block(name)
    behaviour = ONCE_ONLY if handlers.quit_for(block) else ONCE_PER_BLOCK if amount > 0 else EACH_LANDING
    for reward in handlers.rewards_for(block):
        if reward.behaviour in (ONCE_ONLY, ONCE_PER_BLOCK, EACH_LANDING):
            behaviour = reward.behaviour
    match = BlockMatch((block.name,))
    others = [rest for reward in handlers.rewards if (rest := _without_blocks(reward, match))]
    return _numbered(handlers, [*others, Reward(match, amount, behaviour)])


def _numbered(handlers: Handlers, rewards: list[Reward]) -> Handlers:
    return handlers._replace(rewards=tuple(each._replace(number=index) for index, each in enumerate(rewards)))


def _without_goal_rewards(world: World, handlers: Handlers) -> Handlers:
    rewards, goals = list(handlers.rewards), [rule for rule in handlers.quits if rule.is_goal]
    for goal in goals:
        kept = (
            _without_blocks(each, goal.trigger) if _pays_for(world, each, goal.trigger) else each
            for each in rewards
        )
        rewards = [each for each in kept if each]
    descriptions = {goal.description.lower() for goal in goals}
    end_rewards = tuple(entry for entry in handlers.end_rewards if entry[0].lower() not in descriptions)
    return handlers._replace(rewards=tuple(rewards), end_rewards=end_rewards)


def _pays_for(world: World, reward: Reward, goal: BlockMatch | Marker) -> bool:
    paid = reward.trigger
    if isinstance(paid, Pickup) or isinstance(goal, Pickup):
        return paid == goal
    if isinstance(paid, Marker) and isinstance(goal, Marker):
        return dist(paid[:3], goal[:3]) <= max(paid.tolerance, goal.tolerance)
    if isinstance(paid, BlockMatch) and isinstance(goal, BlockMatch):
        return paid == goal or any(
            paid.covers(each) and goal.covers(each, lenient=True) for each in world.palette
        )
    return False


def _without_blocks(reward: Reward, match: BlockMatch | Marker) -> Reward | None:
    """What is left of a reward that may name several blocks."""
    if isinstance(match, Marker):
        return None
    if isinstance(reward.trigger, Marker):
        return reward
    others = (name for name in reward.trigger.names if name not in match.names)
    names = tuple(
        name for name in others if not (name in BLOCK_TYPES and BlockMatch(match.names).covers(Block(name)))
    )
    return reward._replace(trigger=reward.trigger._replace(names=names)) if names else None
