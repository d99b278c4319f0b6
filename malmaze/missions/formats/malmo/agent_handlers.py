"""A mission's rewards and quit conditions."""

import re

from ... import limits
from ...engine.handlers import (
    COLLECTING,
    CONSTANT,
    DIED,
    DISCARDING,
    MISSION_END,
    ONCE_ONLY,
    ONCE_PER_BLOCK,
    ONCE_PER_TIME_SPAN,
    PER_TICK,
    PER_TICK_ACCUMULATED,
    POSSESSING,
    BlockMatch,
    ClockReward,
    CommandReward,
    Handlers,
    ItemMatch,
    ItemQuit,
    ItemReward,
    Marker,
    Quit,
    Quota,
    Reward,
    TimeLimit,
)
from ...engine.quits import QUIT_COMMAND, QUOTA, REACHING, TIME_UP, TOUCHING
from ...world.area import Area
from ...world.blocks import BLOCK_TYPES, COLOURS
from ...world.items import STACK_SIZES
from .markup import Node

_LEAST_ARENA = 512**2  # columns; a marker is counted up to its arena, which flags can widen
_ENTRIES = ("Block", "Marker", "Item", "Reward", "ChatMatch", "Quota")
# The reward and quit handlers that are read here. Any other stops the mission, unless it is of no bearing.
READ_TAGS = (
    *("RewardForTouchingBlockType", "RewardForReachingPosition", "RewardForMissionEnd", "RewardForTimeTaken"),
    *("RewardForCollectingItem", "RewardForDiscardingItem", "RewardForPossessingItem"),
    *("RewardForSendingCommand", "RewardForSendingMatchingChatMessage"),
    *(TOUCHING, REACHING, QUOTA, TIME_UP, "AgentQuitFromCollectingItem", "AgentQuitFromPossessingItem"),
)
_BEHAVIOURS = (ONCE_ONLY, ONCE_PER_BLOCK, ONCE_PER_TIME_SPAN, CONSTANT)
_DENSITIES = (PER_TICK, PER_TICK_ACCUMULATED, MISSION_END)
_LONGEST_MS = 1e18


def read_handlers(agent: Node, server: Node, maze_quits: list[Quit]) -> Handlers:
    """`server` is the ServerHandlers, and `maze_quits` what its MazeDecorators add."""
    handlers = agent.needs("AgentHandlers")
    entries = sum(each.tag in _ENTRIES for each in handlers.children("*/*"))
    handlers.require_within(entries, limits.HANDLER_ENTRIES, "rewards and quit conditions", "use fewer")
    paying = _Paying(handlers, name.text() if (name := agent.child("Name")) else "")
    maze_quits = [rule._replace(handler=f"MazeDecorator {number}") for number, rule in enumerate(maze_quits)]
    quit_command = find_handler(handlers, QUIT_COMMAND)
    quit_order = [each.tag for each in handlers.children() if each.tag.startswith("AgentQuitFrom")]
    quit_order += [rule.handler for rule in maze_quits]
    if quit_command:
        quit_order.append(QUIT_COMMAND)
    movement = find_handler(handlers, "DiscreteMovementCommands")
    mission_end = handlers.child("RewardForMissionEnd")
    return Handlers(
        rewards=paying.for_places(),
        quits=(*_place_quits(handlers), *maze_quits),
        end_rewards=paying.for_endings(),
        auto_fall=bool(movement and movement.flag("autoFall")),
        auto_jump=bool(movement and movement.flag("autoJump")),
        end_dimension=_dimension(mission_end) if mission_end else None,
        item_rewards=paying.for_items(),
        command_rewards=paying.for_commands(),
        clock_reward=paying.for_time(),
        item_quits=tuple(
            ItemQuit(occasion, _item_match(each), each.text("description", ""), each.line)
            for occasion in (COLLECTING, POSSESSING)
            for each in handlers.children(f"AgentQuitFrom{occasion}/Item")
        ),
        quotas=_quotas(handlers),
        agent_time_limit=_time_limit(handlers, TIME_UP),
        server_time_limit=_time_limit(server, "ServerQuitFromTimeUp"),
        quit_description=quit_command.text("quitDescription", "") if quit_command else "",
        quit_order=tuple(quit_order),
    )


def check_reward_sizes(root: Node) -> None:
    """Learners have a limit on rewards that the engine does not need."""
    for node in (
        *root.children("AgentSection/AgentHandlers/*"),
        *root.children("AgentSection/AgentHandlers/*/*"),
    ):
        for attribute in ("reward", "rewardForDeath", "initialReward", "delta"):
            node.reward(attribute, 0)


def check_marker_sizes(root: Node, handlers: Handlers, arena: Area) -> None:
    """The model lists every column that a marker reaches, which the engine does not need to."""
    triggers = [*(each.trigger for each in handlers.rewards), *(each.trigger for each in handlers.quits)]
    sides = [2 * max(each.tolerance, 0) + 1 for each in triggers if isinstance(each, Marker)]
    widest = max(arena.width * arena.depth, _LEAST_ARENA)
    columns = int(sum(min(side**2, widest) for side in sides))
    root.needs("AgentSection/AgentHandlers").require_within(
        columns, limits.MARKED_COLUMNS, "columns near markers", "lower their tolerance"
    )


def find_handler(handlers: Node, tag: str) -> Node | None:
    return handlers.child(tag) or handlers.child(f"TurnBasedCommands/{tag}")


class _Paying:
    """Reads the reward handlers, each amount as the agent's own share of it."""

    def __init__(self, handlers: Node, agent_name: str):
        self._handlers, self._agent_name = handlers, agent_name

    def for_places(self) -> tuple[Reward, ...]:
        rewards = [
            Reward(
                _block_match(each),
                self._amount(each),
                each.choice("behaviour", _BEHAVIOURS, ONCE_PER_BLOCK),
                each.line,
                dimension=dimension,
                cooldown_ms=each.number("cooldownInMs", 1000, _LONGEST_MS),
            )
            for each, dimension in self._entries("TouchingBlockType", "Block")
        ]
        for each, dimension in self._entries("ReachingPosition", "Marker"):
            behaviour = ONCE_ONLY if each.flag("oneshot", True) else CONSTANT
            marker = _marker(each, None)
            rewards.append(Reward(marker, self._amount(each), behaviour, each.line, dimension=dimension))
        return tuple(reward._replace(number=number) for number, reward in enumerate(rewards))

    def for_endings(self) -> tuple[tuple[str, float], ...]:
        entries = self._entries("MissionEnd", "Reward")
        rewards = [(each.text("description"), self._amount(each)) for each, _ in entries]
        if node := self._handlers.child("RewardForMissionEnd"):
            share = self._share(node, "rewardForDeathDistribution")
            rewards.append((DIED, node.number("rewardForDeath", 0) * share))
        return tuple((description, amount) for description, amount in rewards if amount)

    def for_items(self) -> tuple[ItemReward, ...]:
        possessing = self._handlers.child(f"RewardFor{POSSESSING}")
        is_sparse = not possessing or possessing.flag("Sparse", True)
        return tuple(
            ItemReward(occasion, _item_match(each), self._amount(each), dimension, is_sparse, each.line)
            for occasion in (COLLECTING, DISCARDING, POSSESSING)
            for each, dimension in self._entries(occasion, "Item")
        )

    def for_commands(self) -> tuple[CommandReward, ...]:
        rewards = [
            CommandReward(self._amount(each), dimension, _pattern(each))
            for each, dimension in self._entries("SendingMatchingChatMessage", "ChatMatch")
        ]
        if node := self._handlers.child("RewardForSendingCommand"):
            rewards.append(CommandReward(self._amount(node, default=-1), _dimension(node)))
        return tuple(rewards)

    def for_time(self) -> ClockReward | None:
        node = self._handlers.child("RewardForTimeTaken")
        if node is None:
            return None
        share = self._share(node, "rewardDistribution")
        initial, delta = node.number("initialReward") * share, node.number("delta") * share
        return ClockReward(initial, delta, node.choice("density", _DENSITIES), _dimension(node))

    def _entries(self, subject: str, tag: str) -> list[tuple[Node, int]]:
        node = self._handlers.child(f"RewardFor{subject}")
        return [(each, _dimension(node)) for each in node.children(tag)] if node else []

    def _amount(self, node: Node, default: float | None = None) -> float:
        return node.number("reward", default) * self._share(node, "distribution")

    def _share(self, node: Node, attribute: str) -> float:
        """A distribution is a list such as "me:0.5 Tom:0.5". An agent that it leaves out gets nothing."""
        parties = node.text(attribute, "").split()
        for name in (self._agent_name, "me"):
            for party in parties:
                if party.startswith(f"{name}:"):
                    if not re.fullmatch(r"[-+]?(\d{1,6}\.?\d*|\.\d+)", share := party[len(name) + 1 :]):
                        raise node.mistake(f"{node.tag} {attribute} {party[:40]!r}: write it like me:0.5")
                    return float(share)
        return 0.0 if parties else 1.0


def _place_quits(handlers: Node) -> list[Quit]:
    touching = [
        Quit(_block_match(each), each.text("description", ""), line=each.line, handler=TOUCHING)
        for each in handlers.children(f"{TOUCHING}/Block")
    ]
    reaching = [
        Quit(_marker(each, 0.5), each.text("description", ""), line=each.line, handler=REACHING)
        for each in handlers.children(f"{REACHING}/Marker")
    ]
    return touching + reaching


def _quotas(handlers: Node) -> tuple[Quota, ...]:
    node = handlers.child(QUOTA)
    if node is None:
        return ()
    quotas = [Quota(node.whole("total", 0), node.text("description", ""), None, node.line)]
    for each in node.children("Quota"):
        verbs = tuple(each.text("commands").split())
        quotas.append(Quota(each.whole("quota"), each.text("description", ""), verbs, each.line))
    return tuple(quota for quota in quotas if quota.commands > 0)


def _time_limit(parent: Node, tag: str) -> TimeLimit | None:
    found = (
        TimeLimit(each.number("timeLimitMs", most=_LONGEST_MS), each.text("description", ""))
        for each in parent.children(tag)
    )
    return min(found, default=None)


def _dimension(node: Node) -> int:
    return node.whole("dimension", 0)


def _pattern(node: Node) -> re.Pattern[str]:
    try:
        return re.compile(node.text("regex"), re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise node.mistake(f"{node.tag} regex cannot be read ({error}); mend it") from None


def _block_match(node: Node) -> BlockMatch:
    variants = tuple(node.text("variant", "").split())
    return BlockMatch(node.choices("type", BLOCK_TYPES), node.choices("colour", COLOURS, ""), variants)


def _item_match(node: Node) -> ItemMatch:
    names = node.choices("type", STACK_SIZES)
    variants = tuple(node.text("variant", "").split())
    return ItemMatch(names, node.choices("colour", COLOURS, ""), variants, node.whole("amount", 1))


def _marker(node: Node, tolerance: float | None) -> Marker:
    return Marker(node.number("x"), node.number("y"), node.number("z"), node.number("tolerance", tolerance))
