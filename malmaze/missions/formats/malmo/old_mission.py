"""What a mission file says. The importer and the stand-in client both start from this."""

from math import floor
from typing import NamedTuple

from ...engine.handlers import Handlers, Marker, Quit, Reward
from ...world.area import Area
from ...world.scenery import Scenery
from .old_handlers import check_simulated, read_handlers
from .drawing import Canvas
from .flat_world import read_layers
from .markup import Node
from .maze_decorator import Point, draw_maze

MARGIN = 3  # columns of flat world around what is drawn
_PASSED_OVER = ("ServerQuitFromTimeUp", "ServerQuitWhenAnyAgentFinishes", "FlatWorldGenerator")


class Mission(NamedTuple):
    root: Node
    agent: Node  # the AgentSection
    scenery: Scenery
    handlers: Handlers
    start: Point
    placed_by: Node
    notes: list[str]

    def handler(self, name: str) -> Node | None:
        return self.agent.child(f"AgentHandlers/{name}")

    def allows(self, handler: str, verb: str) -> bool:
        node = self.handler(handler)
        modifier = node.child("ModifierList") if node else None
        if modifier is None:
            return node is not None
        is_listed = any(command.text().strip() == verb for command in modifier.children("command"))
        return is_listed == (
            modifier.choice("type", ("deny-list", "allow-list"), "deny-list") == "allow-list"
        )

    @property
    def command_reward(self) -> float:
        node = self.handler("RewardForSendingCommand")
        return node.reward(default=-1) if node else 0.0

    @property
    def time_limit(self) -> tuple[float, str] | None:
        """In milliseconds of game time, with its description."""
        nodes = [*self.root.children("ServerSection/ServerHandlers/ServerQuitFromTimeUp")]
        nodes += self.agent.children("AgentHandlers/AgentQuitFromTimeUp")
        return min(
            ((node.number("timeLimitMs", most=1e18), node.text("description", "")) for node in nodes),
            default=None,
        )

    @property
    def quotas(self) -> list["Quota"]:
        node = self.handler("AgentQuitFromReachingCommandQuota")
        if node is None:
            return []
        quotas = [Quota(node.whole("total", 0), node.text("description", ""), None, node)]
        for each in node.children("Quota"):
            quotas.append(
                Quota(each.whole("quota"), each.text("description", ""), each.text("commands").split(), each)
            )
        return [quota for quota in quotas if quota.commands > 0]


class Quota(NamedTuple):
    commands: int
    description: str
    verbs: list[str] | None  # None: all of them
    node: Node


def read_mission(root: Node) -> Mission:
    if root.tag != "Mission":
        raise root.mistake(f"this is no Malmo mission: it starts with <{root.tag[:40]}>, not <Mission>")
    server = root.needs("ServerSection/ServerHandlers")
    agent, *others = root.needs("AgentSection"), *list(root.children("AgentSection"))[1:]
    if others:
        raise others[0].mistake(
            "a second AgentSection: missions with several agents are not simulated; keep one"
        )
    notes: list[str] = []
    canvas, quits = Canvas(), list[Quit]()
    placed_by, start = agent.child("AgentStart/Placement"), None
    for node in server.children():
        if node.tag == "DrawingDecorator":
            for shape in node.children():
                canvas.draw(shape)
        elif node.tag == "MazeDecorator":
            placed_by, (start, more) = node, draw_maze(node, canvas, notes)
            quits += more
        elif node.tag.endswith("Generator") and node.tag not in _PASSED_OVER:
            what = "a saved world" if node.tag == "FileWorldGenerator" else "natural terrain"
            raise node.mistake(f"{node.tag}: {what} is not simulated; draw the maze in a FlatWorldGenerator")
        elif node.tag not in _PASSED_OVER:
            raise node.mistake(f"{node.tag} is not simulated; draw the maze with a DrawingDecorator")
    generator, layers = read_layers(server.needs("FlatWorldGenerator"), notes)
    if placed_by is None:
        raise agent.mistake("AgentStart has no Placement, so Minecraft would choose the start; add one")
    start = start or (placed_by.number("x"), placed_by.number("y"), placed_by.number("z"))
    check_simulated(agent, canvas)
    handlers = read_handlers(agent, quits)
    if canvas.entities:
        notes.append(
            canvas.entities[0].remark("harmless mobs are left out; in Minecraft they can push the agent.")
        )
    if (spawning := root.child("ServerSection/ServerInitialConditions/AllowSpawning")) and spawning.flag():
        notes.append(spawning.remark("mobs that spawn by themselves are left out."))
    rules: tuple[Reward | Quit, ...] = (*handlers.rewards, *handlers.quits)
    points = [start, *(rule.trigger[:3] for rule in rules if isinstance(rule.trigger, Marker))]
    arena = canvas.cover(placed_by, Area.around([(floor(x), floor(z)) for x, _, z in points])).grown(MARGIN)
    scenery = Scenery(generator, layers, tuple(canvas.boxes), arena)
    return Mission(root, agent, scenery, handlers, start, placed_by, notes)
