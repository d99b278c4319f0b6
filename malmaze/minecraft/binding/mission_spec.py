"""A mission's XML, and Malmo's methods that edit it."""

from lxml import etree

from ...missions.errors import MalmazeError
from ...missions.formats.malmo.markup import NAMESPACE, Node, parse_xml
from .constants import FRAME_TYPES
from .loose_xml import well_formed, without_asides

StringVector = list[str]
SOURCE = "the mission's XML"
_DEFAULT = f"""<Mission xmlns="{NAMESPACE}"><About><Summary>Default mission</Summary></About>
<ServerSection><ServerHandlers><FlatWorldGenerator generatorString="3;7,220*1,5*3,2;3;,biome_1"/>
<ServerQuitFromTimeUp timeLimitMs="10000"/><ServerQuitWhenAnyAgentFinishes/></ServerHandlers></ServerSection>
<AgentSection><Name>A default agent</Name><AgentStart/>
<AgentHandlers><ObservationFromFullStats/><ContinuousMovementCommands/></AgentHandlers></AgentSection></Mission>"""
_SERVER, _AGENT = "ServerSection/ServerHandlers", "AgentSection/AgentHandlers"
_GENERATORS = ("FlatWorldGenerator", "DefaultWorldGenerator", "FileWorldGenerator", "BiomeGenerator")
_HOTBAR = " ".join(f"hotbar.{slot}" for slot in range(1, 10))
_VERBS = {
    "ContinuousMovement": "jump move pitch strafe turn crouch attack use",
    "AbsoluteMovement": "tpx tpy tpz tp setYaw setPitch",
    "DiscreteMovement": "move jumpmove strafe jumpstrafe turn movenorth moveeast movesouth movewest "
    "jumpnorth jumpeast jumpsouth jumpwest jump look attack use jumpuse",
    "Inventory": f"swapInventoryItems combineInventoryItems discardCurrentItem {_HOTBAR}",
    "Chat": "chat",
    "SimpleCraft": "craft",
    "NearbyCraft": "craftNearby",
    "NearbySmelt": "smeltNearby",
    "Place": "place",
    "MissionQuit": "quit",
    "HumanLevel": "forward left right jump sneak sprint inventory swapHands drop use attack "
    f"moveMouse {_HOTBAR}",
}
_NEVER_REMOVED = ("Inventory", "HumanLevel")  # by Malmo's removeAllCommandHandlers


class MissionSpec:
    def __init__(self, xml: str | bytes = _DEFAULT, validate: bool = False):
        text = without_asides(xml.decode() if isinstance(xml, bytes) else xml)
        try:
            self._root = _parse(text)
        except MalmazeError as error:
            raise RuntimeError(str(error)) from None
        if validate and self._root.element.tag != f"{{{NAMESPACE}}}Mission":
            raise RuntimeError(
                f'MissionSpec is invalid (namespace); begin it with <Mission xmlns="{NAMESPACE}">'
            )

    def getAsXML(self, pretty_print: bool) -> str:
        xml = '<?xml version="1.0" encoding="utf-8"?>\n' + etree.tostring(
            self._root.element, encoding="unicode"
        )
        return xml if pretty_print else xml.replace("\n", "")

    def __str__(self) -> str:
        return f"MissionSpec:\n{self.getAsXML(True)}"

    # The world

    def setSummary(self, summary: str) -> None:
        self._put("About/Summary", summary)

    def timeLimitInSeconds(self, seconds: float) -> None:
        self._put(f"{_SERVER}/ServerQuitFromTimeUp", timeLimitMs=round(seconds * 1000, 3))

    def createDefaultTerrain(self) -> None:
        for generator in _GENERATORS:
            self._remove(f"{_SERVER}/{generator}")
        self._put(f"{_SERVER}/DefaultWorldGenerator")

    def setWorldSeed(self, seed: str) -> None:
        for generator in ("FlatWorldGenerator", "DefaultWorldGenerator"):
            self._update(f"{_SERVER}/{generator}", seed=seed)

    def forceWorldReset(self) -> None:
        for generator in _GENERATORS:
            self._update(f"{_SERVER}/{generator}", forceReset=True)

    def setTimeOfDay(self, time: int, may_pass: bool) -> None:
        self._put("ServerSection/ServerInitialConditions/Time/StartTime", time)
        self._put("ServerSection/ServerInitialConditions/Time/AllowPassageOfTime", bool(may_pass))

    def drawBlock(self, x: int, y: int, z: int, block: str) -> None:
        self._draw("DrawBlock", type=block, x=x, y=y, z=z)

    def drawCuboid(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, block: str) -> None:
        self._draw("DrawCuboid", type=block, x1=x1, y1=y1, z1=z1, x2=x2, y2=y2, z2=z2)

    def drawItem(self, x: int, y: int, z: int, item: str) -> None:
        self._draw("DrawItem", type=item, x=x, y=y, z=z)

    def drawSphere(self, x: int, y: int, z: int, radius: int, block: str) -> None:
        self._draw("DrawSphere", type=block, x=x, y=y, z=z, radius=radius)

    def drawLine(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, block: str) -> None:
        self._draw("DrawLine", type=block, x1=x1, y1=y1, z1=z1, x2=x2, y2=y2, z2=z2)

    # The first agent

    def startAt(self, x: float, y: float, z: float) -> None:
        self._put("AgentSection/AgentStart/Placement", x=x, y=y, z=z)

    def startAtWithPitchAndYaw(self, x: float, y: float, z: float, pitch: float, yaw: float) -> None:
        self._put("AgentSection/AgentStart/Placement", x=x, y=y, z=z, pitch=pitch, yaw=yaw)

    def endAt(self, x: float, y: float, z: float, tolerance: float) -> None:
        _add(
            self._put(f"{_AGENT}/AgentQuitFromReachingPosition"), "Marker", x=x, y=y, z=z, tolerance=tolerance
        )

    def setModeToCreative(self) -> None:
        self._put("AgentSection", mode="Creative")

    def setModeToSpectator(self) -> None:
        self._put("AgentSection", mode="Spectator")

    def requestVideo(self, width: int, height: int) -> None:
        self._put(f"{_AGENT}/VideoProducer/Width", width)
        self._put(f"{_AGENT}/VideoProducer/Height", height)

    def requestVideoWithDepth(self, width: int, height: int) -> None:
        self.requestVideo(width, height)
        self._put(f"{_AGENT}/VideoProducer", want_depth=True)

    def setViewpoint(self, viewpoint: int) -> None:
        self._update(f"{_AGENT}/VideoProducer", viewpoint=viewpoint)

    def rewardForReachingPosition(
        self, x: float, y: float, z: float, amount: float, tolerance: float
    ) -> None:
        handler = self._put(f"{_AGENT}/RewardForReachingPosition")
        _add(handler, "Marker", x=x, y=y, z=z, reward=amount, tolerance=tolerance)

    def observeRecentCommands(self) -> None:
        self._put(f"{_AGENT}/ObservationFromRecentCommands")

    def observeHotBar(self) -> None:
        self._put(f"{_AGENT}/ObservationFromHotBar")

    def observeFullInventory(self) -> None:
        self._put(f"{_AGENT}/ObservationFromFullInventory")

    def observeGrid(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, name: str) -> None:
        grid = _add(self._put(f"{_AGENT}/ObservationFromGrid"), "Grid", name=name)
        _add(grid, "min", x=x1, y=y1, z=z1)
        _add(grid, "max", x=x2, y=y2, z=z2)

    def observeDistance(self, x: float, y: float, z: float, name: str) -> None:
        _add(self._put(f"{_AGENT}/ObservationFromDistance"), "Marker", x=x, y=y, z=z, name=name)

    def observeChat(self) -> None:
        self._put(f"{_AGENT}/ObservationFromChat")

    # Its commands

    def removeAllCommandHandlers(self) -> None:
        for handler in _VERBS:
            if handler not in _NEVER_REMOVED:
                self._remove(f"{_AGENT}/{handler}Commands")

    def allowAllContinuousMovementCommands(self) -> None:
        self._put(f"{_AGENT}/ContinuousMovementCommands")

    def allowContinuousMovementCommand(self, verb: str) -> None:
        self._allow("ContinuousMovementCommands", verb)

    def allowAllDiscreteMovementCommands(self) -> None:
        self._put(f"{_AGENT}/DiscreteMovementCommands")

    def allowDiscreteMovementCommand(self, verb: str) -> None:
        self._allow("DiscreteMovementCommands", verb)

    def allowAllAbsoluteMovementCommands(self) -> None:
        self._put(f"{_AGENT}/AbsoluteMovementCommands")

    def allowAbsoluteMovementCommand(self, verb: str) -> None:
        self._allow("AbsoluteMovementCommands", verb)

    def allowAllInventoryCommands(self) -> None:
        self._put(f"{_AGENT}/InventoryCommands")

    def allowInventoryCommand(self, verb: str) -> None:
        self._allow("InventoryCommands", verb)

    def allowAllChatCommands(self) -> None:
        self._put(f"{_AGENT}/ChatCommands")

    # Questions

    def getSummary(self) -> str:
        return self._root.element.findtext("{*}About/{*}Summary") or ""

    def getNumberOfAgents(self) -> int:
        return len(list(self._root.children("AgentSection")))

    def isVideoRequested(self, role: int) -> bool:
        return bool(self._handler(role, "VideoProducer"))

    def getVideoWidth(self, role: int) -> int:
        return self._frame_side(role, "Width")

    def getVideoHeight(self, role: int) -> int:
        return self._frame_side(role, "Height")

    def getVideoChannels(self, role: int) -> int:
        if producer := self._handler(role, "VideoProducer"):
            return 4 if producer.text("want_depth", "") in ("true", "1") else 3
        raise RuntimeError("video has not been requested for this role")

    def getListOfCommandHandlers(self, role: int) -> StringVector:
        return [name for name in _VERBS if self._handler(role, f"{name}Commands")]

    def getAllowedCommands(self, role: int, handler_name: str) -> StringVector:
        handler = self._handler(role, f"{handler_name}Commands")
        if not handler:
            return []
        allowed: list[str] | None = None
        denied: list[str] = []
        for modifiers in handler.children("ModifierList"):
            verbs = [command.text() for command in modifiers.children("command")]
            if modifiers.text("type", "") == "allow-list":
                allowed = (allowed or []) + verbs
            else:
                denied += verbs
        if allowed is None:
            allowed = _VERBS.get(handler_name, "").split()
        return [verb for verb in allowed if verb not in denied]

    def _handler(self, role: int, tag: str) -> Node | None:
        agents = list(self._root.children("AgentSection"))
        if not 0 <= role < len(agents):
            raise RuntimeError("No such role in agent section")
        return agents[role].child(f"AgentHandlers/{tag}")

    def _frame_side(self, role: int, side: str) -> int:
        for kind in FRAME_TYPES:
            if producer := self._handler(role, f"{kind}Producer"):
                try:
                    return int(producer.needs(side).number())
                except MalmazeError as error:
                    raise RuntimeError(str(error)) from None
        raise RuntimeError("video has not been requested for this role")

    def _put(self, path: str, text: object = None, /, **attributes: object) -> etree._Element:
        """The first element on that path, which is made if there is none."""
        element = self._root.element
        for tag in path.split("/"):
            found = element.find("{*}" + tag)
            element = _add(element, tag) if found is None else found
        for name, value in attributes.items():
            element.set(name, _spelt(value))
        if text is not None:
            element.text = _spelt(text)
        return element

    def _update(self, path: str, **attributes: object) -> None:
        if self._root.child(path):
            self._put(path, **attributes)

    def _remove(self, path: str) -> None:
        parent, _, tag = path.rpartition("/")
        holder = self._put(parent)
        for element in holder.findall("{*}" + tag):
            holder.remove(element)

    def _draw(self, tag: str, **attributes: object) -> None:
        _add(self._put(f"{_SERVER}/DrawingDecorator"), tag, **attributes)

    def _allow(self, handler: str, verb: str) -> None:
        commands = self._put(f"{_AGENT}/{handler}")
        modifiers = commands.find("{*}ModifierList")
        if modifiers is None:
            modifiers = _add(commands, "ModifierList", type="allow-list")
        if modifiers.get("type") != "allow-list":
            raise RuntimeError("a command cannot be allowed beside a deny-list")
        if verb not in (command.text for command in modifiers):
            _add(modifiers, "command").text = verb


def _parse(text: str) -> Node:
    try:
        return parse_xml(text.encode(), SOURCE)
    except MalmazeError:
        return parse_xml(well_formed(text).encode(), SOURCE)


def _add(parent: etree._Element, tag: str, /, **attributes: object) -> etree._Element:
    spelt = {name: _spelt(value) for name, value in attributes.items()}
    element = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), spelt)
    element.sourceline = parent.sourceline  # a message about it names the place where it was added
    return element


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")  # Malmo's schema takes no exponent
    return str(value)
