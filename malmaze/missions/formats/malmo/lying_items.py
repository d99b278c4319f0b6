"""A mission's handlers for items, as rewards and endings at the places where the items come to lie."""

from random import Random

from ...engine.entities import Entities
from ...engine.handlers import COLLECTING, DISCARDING, ONCE_ONLY, POSSESSING, Handlers, ItemQuit, Quit, Reward
from ...engine.kept import entity_of
from ...engine.mission import Mission, Spawn
from ...errors import MalmazeError, located
from ...model.pickups import ItemGoal, Pickup

_SETTLING_TICKS = 200


def with_items(mission: Mission, handlers: Handlers) -> tuple[Handlers, ItemGoal | None]:
    pickups = _pickups(mission)
    quits = [rule for rule in handlers.item_quits if any(rule.trigger.covers(each.stack) for each in pickups)]
    counting = [rule for rule in quits if rule.occasion == POSSESSING and rule.trigger.amount > 1]
    if counting[1:]:
        cause = "only one count of items can be learned; keep one"
        raise MalmazeError(located(mission.file, counting[1].line, f"AgentQuitFrom{POSSESSING}: {cause}"))
    count = counting[0] if counting else None

    rewards, counted, endings = list(handlers.rewards), {}, list(handlers.quits)
    for pickup in pickups:
        stack = pickup.stack
        paying = [
            each
            for each in handlers.item_rewards
            if each.occasion == COLLECTING and each.trigger.covers(stack)
        ]
        amount, line = sum(each.amount for each in paying) * stack.size, paying[0].line if paying else None
        prize = Reward(pickup, amount, ONCE_ONLY, line, number=len(rewards))
        if count and count.trigger.covers(stack):
            counted[prize] = stack.size
        if amount or prize in counted:
            rewards.append(prize)
        endings += [
            Quit(pickup, rule.description, line=rule.line, handler=f"AgentQuitFrom{rule.occasion}")
            for rule in quits
            if rule is not count and rule.trigger.covers(stack)
        ]
    bonus = _for_possessing(mission, pickups, count)
    item_goal = None
    if count:
        reward = bonus + handlers.end_reward(count.description)
        item_goal = ItemGoal(count.trigger.amount, counted, reward, count.description, count.line)
    return handlers._replace(rewards=tuple(rewards), quits=tuple(endings)), item_goal


def watched_items(mission: Mission) -> list[Spawn]:
    """Those whose being picked up pays or ends the mission."""
    handlers = mission.handlers
    watched = [each.trigger for each in handlers.item_rewards if each.occasion != DISCARDING]
    watched += [each.trigger for each in handlers.item_quits]
    return [
        each for each in mission.entities if each.stack and any(match.covers(each.stack) for match in watched)
    ]


def _pickups(mission: Mission) -> list[Pickup]:
    """The watched items, where they lie once they have fallen."""
    entities, rng = Entities(), Random(0)
    for spawn in watched_items(mission):
        entities.add(entity_of(spawn), 0, rng)
    if len(entities):
        voxels = mission.scenery.voxels()
        for _ in range(_SETTLING_TICKS):
            entities.fall(voxels, rng)
    return [Pickup.of(each.stack, (each.x, each.y, each.z), each.box) for each in entities if each.stack]


def _for_possessing(mission: Mission, pickups: list[Pickup], count: ItemQuit | None) -> float:
    """What is paid for having all that the mission asks for. Any other count would be a state of its own."""
    bonus = 0.0
    for each in mission.handlers.item_rewards:
        if each.occasion == POSSESSING and any(each.trigger.covers(pickup.stack) for pickup in pickups):
            if not (count and each.is_sparse and each.trigger == count.trigger):
                cause = f"can be learned only for the count that ends the mission; use RewardFor{COLLECTING}"
                raise MalmazeError(located(mission.file, each.line, f"RewardFor{POSSESSING} {cause}"))
            bonus += each.amount
    return bonus
