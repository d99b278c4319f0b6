"""What a mission says of itself when its world cannot be read: its actions, costs, rewards and endings.

They are read by importing a copy of the mission whose world is empty. That copy's map is never used.
"""

import re
from copy import deepcopy
from dataclasses import dataclass, replace

import msgspec
from lxml import etree

from ...missions.engine.handlers import COLLECTING, DIED, ONCE_ONLY, ONCE_PER_BLOCK, Handlers, Marker, Reward
from ...missions.engine.player import Point
from ...missions.errors import MalmazeError
from ...missions.formats.changes import apply_changes
from ...missions.formats.level_file import default_max_steps
from ...missions.formats.loading import read
from ...missions.formats.malmo.agent_handlers import check_reward_sizes, read_handlers
from ...missions.formats.malmo.drawing import Canvas
from ...missions.formats.malmo.exporter import mission_xml
from ...missions.formats.malmo.importer import import_mission
from ...missions.formats.malmo.markup import Node, parse_xml
from ...missions.formats.malmo.observation_handlers import read_point
from ...missions.formats.malmo.spelling import check_spelling
from ...missions.model.changes import Changes
from ...missions.model.commands import MOVEMENT
from ...missions.model.maze import Maze
from ...missions.model.rules import Rules
from ...missions.model.terrain import World
from ...missions.world.area import Area
from .mission_text import add, place, remove

USUAL_STEPS = 1_000  # of an episode, where neither a clock nor an area says how many
_UNKNOWN_GOALS = 1_000_000  # so many that a learner never takes it that it has found them all
_PRIZES_OF_A_KIND = 6  # that are told apart, where the mission does not say how many there are
_BY_PLACE = (
    *("RewardForTouchingBlockType", "RewardForReachingPosition", "RewardForMissionEnd"),
    *("AgentQuitFromTouchingBlockType", "AgentQuitFromReachingPosition"),
)
_QUOTA = "AgentQuitFromReachingCommandQuota"
_READ = (
    *_BY_PLACE,
    MOVEMENT,
    "ContinuousMovementCommands",
    "RewardForSendingCommand",
    _QUOTA,
    "AgentQuitFromTimeUp",
)
_PLACING = ("MazeDecorator", "ClassroomDecorator")  # they override the Placement
_EMPTY_GROUND = 4


@dataclass(frozen=True)
class UnmappedMission:
    outline: Maze  # with no map: only for what a folder and the settings need
    changes: Changes
    root: Node  # with its endings named, and its rewards changed
    rules: Rules
    handlers: Handlers
    placement: Point | None  # None where the game chooses the start
    is_placed_by_decorator: bool
    goal_reward: float  # of a goal that was given as a cell, which the game knows nothing of
    has_items: bool


def read_unmapped(
    source: bytes, file: str, changes: Changes, slip: float | None, mistime: float | None
) -> UnmappedMission:
    root = parse_xml(source, file)
    agent = _only_agent(root)
    if (pace := root.child("ModSettings/MsPerTick")) and not pace.text().strip().isdecimal():
        remove(root, "ModSettings/MsPerTick")  # a script fills it in
    check_spelling(root)
    check_reward_sizes(root)
    server, own = root.needs("ServerSection/ServerHandlers"), agent.needs("AgentHandlers")
    canvas = Canvas()
    for shape in server.children(
        "DrawingDecorator/*"
    ):  # for a mistake's line, which the client would not name
        canvas.draw(shape)
    _name_the_endings(root)
    whole = read_handlers(agent, server, [])
    copy = read(_empty_copy(root, whole, changes), slip, mistime)
    has_cell_goal = isinstance(changes.goal, tuple)
    handlers, goal_reward = copy.world.handlers, 0.0
    if has_cell_goal:
        goal = copy.goals[0]
        goal_reward = sum(each.amount for each in handlers.rewards if each.trigger == goal.trigger)
        handlers = handlers._replace(
            quits=tuple(rule for rule in handlers.quits if rule is not goal),
            rewards=tuple(each for each in handlers.rewards if each.trigger != goal.trigger),
        )
    if changes.goal or changes.rewards:
        _write_handlers(own, replace(copy, world=World(copy.world.scenery, handlers, copy.world.mode)))

    rules = _rules(root, copy, whole, changes)
    if rules.ends_by_clock and not (copy.cut_off_reason and any(each > 0 for each in rules.prizes)):
        raise own.mistake("the mission has no goal; add a block or a position that quits, or give --goal")
    x, _, z = copy.starts[0]
    one_cell = World(
        copy.world.scenery._replace(arena=Area(x, z, x, z)), copy.world.handlers, copy.world.mode
    )
    notes = tuple(_without_line(note) for note in copy.notes if "as the goal" in note)
    is_placed = any(server.child(tag) for tag in _PLACING)
    placement = agent.child("AgentStart/Placement")
    return UnmappedMission(
        outline=replace(copy, world=one_cell, source=source, changes=changes, notes=notes),
        changes=changes,
        root=root,
        rules=rules,
        handlers=whole._replace(
            quits=handlers.quits, rewards=handlers.rewards, end_rewards=handlers.end_rewards
        ),
        placement=read_point(placement) if placement and not is_placed else None,
        is_placed_by_decorator=is_placed,
        goal_reward=goal_reward,
        has_items=bool(whole.item_rewards or whole.item_quits),
    )


def _only_agent(root: Node) -> Node:
    if root.tag != "Mission":
        raise root.mistake(f"this is no Malmo mission: it starts with <{root.tag[:40]}>, not <Mission>")
    for other in list(root.children("AgentSection"))[1:]:
        raise other.mistake("a second AgentSection; malmaze learns missions with one agent")
    return root.needs("AgentSection")


def _name_the_endings(root: Node) -> None:
    """A client tells its endings apart by their descriptions."""
    own = root.needs("AgentSection/AgentHandlers")
    endings = [
        *root.children("ServerSection/ServerHandlers/ServerQuitFromTimeUp"),
        *(each for tag in ("AgentQuitFromTimeUp", _QUOTA) for each in own.children(tag)),
        *(each for tag in _BY_PLACE if "Quit" in tag for each in own.children(f"{tag}/*")),
    ]
    for number, node in enumerate(endings, 1):
        if not node.text("description", "").strip():
            node.element.set("description", f"ending {number}")


def _empty_copy(original: Node, handlers: Handlers, changes: Changes) -> Maze:
    root = Node(deepcopy(original.element), original.file)
    server, agent = root.needs("ServerSection/ServerHandlers"), root.needs("AgentSection")
    own = agent.needs("AgentHandlers")
    own.element.extend(each.element for each in list(own.children(f"TurnBasedCommands/{MOVEMENT}")))
    remove(own, *(each.tag for each in own.children() if each.tag not in _READ))
    remove(server, *(each.tag for each in server.children() if not each.tag.startswith("ServerQuit")))
    remove(root, "ModSettings", "About/Description")
    add(server, "FlatWorldGenerator", generatorString="3;7,2*3,2;1;")
    for each in own.children():
        each.element.attrib.pop("dimension", "")
    markers = (rule.trigger for rule in handlers.quits if isinstance(rule.trigger, Marker))
    near = next(markers, Marker(0, 0, 0, 0))
    place(agent, (near.x // 1 + 0.5, _EMPTY_GROUND, near.z // 1 + 0.5))
    try:
        maze = import_mission(etree.tostring(root.element), root.file)
        # A goal at a cell is put anywhere, since only its reward is wanted.
        goal = maze.starts[0] if isinstance(changes.goal, tuple) else changes.goal
        return apply_changes(
            maze, msgspec.structs.replace(changes, goal=goal, start=None, area=None, world=None)
        )
    except MalmazeError as error:
        raise MalmazeError(_without_line(str(error))) from None


def _without_line(message: str) -> str:
    """The copy's lines are not the file's."""
    return re.sub(r", line \d+:", ":", message, count=1)


def _write_handlers(own: Node, maze: Maze) -> None:
    exported = parse_xml(mission_xml(maze, live=True), maze.file).needs("AgentSection/AgentHandlers")
    remove(own, *_BY_PLACE)
    own.element.extend(node.element for tag in _BY_PLACE for node in list(exported.children(tag)))


def _rules(root: Node, copy: Maze, whole: Handlers, changes: Changes) -> Rules:
    handlers = copy.world.handlers

    def pays_at_an_ending(reward: Reward) -> bool:
        return any(_coincide(reward, rule.trigger) for rule in handlers.quits)

    def payoff(description: str, trigger: object) -> float:
        paying = (each.amount for each in handlers.rewards if _coincide(each, trigger))
        return handlers.end_reward(description) + sum(paying)

    on_the_way = [each for each in handlers.rewards if not pays_at_an_ending(each)]
    items = [each for each in whole.item_rewards if each.occasion == COLLECTING and each.amount]
    wins = [payoff(rule.description, rule.trigger) for rule in copy.goals]
    others = [] if changes.goal else _other_endings(root)
    wins += [handlers.end_reward(each) + max((item.amount for item in items), default=0) for each in others]
    if (
        wins
        and max(wins) <= 0
        and on_the_way
        and (best := max(on_the_way, key=lambda each: each.amount)).amount > 0
    ):
        # A goal that pays nothing itself most likely lies on the block that does.
        wins.append(best.amount)
        on_the_way.remove(best)
    prizes = [each.amount for each in on_the_way if each.behaviour == ONCE_ONLY]
    prizes += [each.amount for each in on_the_way if each.behaviour == ONCE_PER_BLOCK] * _PRIZES_OF_A_KIND
    for item in items:
        drawn = root.children("ServerSection/ServerHandlers/DrawingDecorator/DrawItem")
        prizes += [item.amount] * (
            sum(each.text("type") in item.trigger.names for each in drawn) or _PRIZES_OF_A_KIND
        )
    repeated = {each.amount for each in on_the_way if each.behaviour not in (ONCE_ONLY, ONCE_PER_BLOCK)}
    endings = {*wins, *(payoff(rule.description, rule.trigger) for rule in handlers.quits)}
    is_counted = not others and all(isinstance(rule.trigger, Marker) for rule in copy.goals)
    max_steps = copy.max_steps
    if not copy.cut_off_reason:
        area = changes.area and Area(*changes.area)
        max_steps = default_max_steps(area.width * area.depth) if area else USUAL_STEPS
    cut_off_reward = handlers.end_reward(copy.cut_off_reason)
    return Rules(
        actions=copy.actions,
        max_steps=max_steps,
        goals=max(len(copy.world.goal_places), len(copy.goals)) if is_counted else _UNKNOWN_GOALS,
        goal_reward=max(wins, default=0.0),
        ending_rewards=tuple(sorted({*endings, handlers.end_reward(DIED)})),
        touch_rewards=tuple(sorted({0.0, *repeated})),
        zombie_reward=copy.zombie_reward,
        cut_off_reward=cut_off_reward,
        cut_off_by_quota=copy.cut_off_by_quota and bool(cut_off_reward),
        one_surface=False,
        auto_jump=handlers.auto_jump,
        auto_fall=handlers.auto_fall,
        whole_blocks=False,
        can_hurt=copy.world.can_hurt,
        death_reward=handlers.end_reward(DIED),
        prizes=tuple(sorted(prizes, reverse=True)),
    )


def _coincide(reward: Reward, ending: object) -> bool:
    paid = reward.trigger
    if isinstance(paid, Marker):
        return isinstance(ending, Marker) and paid._replace(
            tolerance=max(paid.tolerance, ending.tolerance)
        ).is_reached(*ending[:3])
    return not set(paid.names).isdisjoint(getattr(ending, "names", ()))


def _other_endings(root: Node) -> list[str]:
    """The descriptions of those that the empty copy lacks, such as a decorator's or an item's."""
    own = root.needs("AgentSection/AgentHandlers")
    handlers = [each for each in own.children() if each.tag.startswith("AgentQuit") and each.tag not in _READ]
    nodes = [node for each in handlers for node in list(each.children()) or [each]]
    nodes += root.children("ServerSection/ServerHandlers/*/AddQuitProducer")
    return [node.text("description", "") for node in nodes]
