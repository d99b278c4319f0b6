"""A mission's rewards and quit conditions."""

from ... import limits
from ...engine.handlers import (
    CONSTANT,
    DIED,
    ONCE_ONLY,
    ONCE_PER_BLOCK,
    BlockMatch,
    Handlers,
    Marker,
    Quit,
    Reward,
)
from ...world.blocks import BLOCK_TYPES, COLOURS
from .drawing import Canvas
from .markup import Node

_BEHAVIOURS = (ONCE_ONLY, ONCE_PER_BLOCK, "oncePerTimeSpan", CONSTANT)
_REWARDS = (
    "RewardForTouchingBlockType",
    "RewardForReachingPosition",
    "RewardForSendingCommand",
    "RewardForMissionEnd",
)
_QUITS = ("TouchingBlockType", "ReachingPosition", "ReachingCommandQuota", "TimeUp")
# An agent that only walks and jumps never sets these off.
_IDLE = ("CraftingItem", "SmeltingItem", "DiscardingItem", "DamagingEntity", "SendingMatchingChatMessage")


def check_simulated(agent: Node, canvas: Canvas) -> None:
    """Refuse the handlers that would change the result and are not simulated."""
    carried = {each.text("type", "").strip() for each in agent.children("AgentStart/Inventory/*")}
    seen = set()
    for node in agent.needs("AgentHandlers").children():
        tag = node.tag
        subject = tag.removeprefix("RewardFor").removeprefix("AgentQuitFrom")
        items = {name for each in node.children("Item") for name in each.text("type", "").split()}
        if subject in ("CollectingItem", "PossessingItem"):
            is_fine = items.isdisjoint(
                canvas.items | carried if subject == "PossessingItem" else canvas.items
            )
        elif subject == "CatchingMob":
            is_fine = not canvas.entities
        elif subject != tag:
            is_fine = tag in _REWARDS or subject in _QUITS or subject in _IDLE
        else:
            is_passive = tag.startswith("ObservationFrom") or tag.endswith(
                ("Producer", "Commands", "Command")
            )
            is_fine = is_passive and tag != "TurnBasedCommands"
        if not is_fine:
            raise node.mistake(f"{tag} would change the result and is not simulated; remove it")
        if tag in seen and (subject != tag or tag == "DiscreteMovementCommands"):
            raise node.mistake(f"a second {tag}, which Malmo refuses; merge the two")
        seen.add(tag)
    paying = [node for node in agent.children("AgentHandlers/*") if node.tag in _REWARDS]
    for node in paying:
        if node.whole("dimension", 0) != paying[0].whole("dimension", 0):
            raise node.mistake(
                f"{node.tag}: rewards in several dimensions are not simulated; use one dimension"
            )
        for each in (node, *node.children()):
            if each.text("distribution", "").strip() or each.text("rewardForDeathDistribution", "").strip():
                raise each.mistake(f"{node.tag}: a reward's distribution is not simulated; remove it")


def read_handlers(agent: Node, more_quits: list[Quit]) -> Handlers:
    handlers = agent.needs("AgentHandlers")
    rewards = [
        Reward(_match(each), each.reward(), each.choice("behaviour", _BEHAVIOURS, ONCE_PER_BLOCK), each.line)
        for each in handlers.children("RewardForTouchingBlockType/Block")
    ] + [
        Reward(
            _marker(each, None),
            each.reward(),
            ONCE_ONLY if each.flag("oneshot", True) else CONSTANT,
            each.line,
        )
        for each in handlers.children("RewardForReachingPosition/Marker")
    ]
    quits = [
        Quit(_match(each), each.text("description", ""), line=each.line)
        for each in handlers.children("AgentQuitFromTouchingBlockType/Block")
    ] + [
        Quit(_marker(each, 0.5), each.text("description", ""), line=each.line)
        for each in handlers.children("AgentQuitFromReachingPosition/Marker")
    ]
    end_rewards = [
        (each.text("description"), each.reward()) for each in handlers.children("RewardForMissionEnd/Reward")
    ]
    end_rewards += [
        (DIED, each.reward("rewardForDeath", 0)) for each in handlers.children("RewardForMissionEnd")
    ]
    entries = len(rewards) + len(quits) + len(end_rewards)
    handlers.require_within(entries, limits.HANDLER_ENTRIES, "rewards and quit conditions", "use fewer")
    quits += more_quits
    triggers = [*(each.trigger for each in rewards), *(each.trigger for each in quits)]
    spans = [min(2 * max(each.tolerance, 0) + 1, 512) for each in triggers if isinstance(each, Marker)]
    columns = int(sum(span**2 for span in spans))
    handlers.require_within(columns, limits.MARKED_COLUMNS, "columns near markers", "lower their tolerance")
    if agent.choice("mode", ("Survival", "Creative", "Adventure", "Spectator"), "Survival") in (
        "Survival",
        "Adventure",
    ):
        quits.append(Quit(BlockMatch(("lava",)), DIED))
    movement = handlers.child("DiscreteMovementCommands")
    return Handlers(
        tuple(reward._replace(number=number) for number, reward in enumerate(rewards) if reward.amount),
        tuple(quits),
        tuple(entry for entry in end_rewards if entry[1]),
        auto_fall=bool(movement and movement.flag("autoFall")),
        auto_jump=bool(movement and movement.flag("autoJump")),
    )


def _match(node: Node) -> BlockMatch:
    variants = tuple(node.text("variant", "").split())
    return BlockMatch(node.choices("type", BLOCK_TYPES), node.choices("colour", COLOURS, ""), variants)


def _marker(node: Node, tolerance: float | None) -> Marker:
    return Marker(node.number("x"), node.number("y"), node.number("z"), node.number("tolerance", tolerance))
