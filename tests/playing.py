"""Playing small missions on the engine."""

import json
from collections import Counter

from mission_xml import mission

from malmaze.missions.engine.game import Game
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission

CONTINUOUS = "<ContinuousMovementCommands/>"
OTHER_COMMANDS = "<ChatCommands/><InventoryCommands/><AbsoluteMovementCommands/><MissionQuitCommands/>"


class Play(Game):
    """A game that keeps its last observation and the sum of its rewards."""

    def __init__(self, xml, kept=None, world=None):
        super().__init__(read_mission(parse_xml(xml.encode(), "mission.xml"), world=world), kept)
        self.seen, self.paid = {}, Counter()

    def wait(self, ticks=1):
        for _ in range(ticks):
            observation, rewards, _ = self.tick()
            self.seen = json.loads(observation) if observation else {}
            self.paid.update(rewards)
        return self

    def do(self, *commands):
        """Each in a tick of its own, and then waiting until all is still."""
        for command in commands:
            self.send(command)
            self.wait(3)
            for _ in range(300):
                if self.is_at_rest or self.ending:
                    break
                self.wait()
        return self

    def hold(self, command, ticks):
        self.send(command)
        return self.wait(1 + ticks)

    @property
    def where(self):
        return tuple(round(each, 6) for each in (self.player.x, self.player.y, self.player.z))

    @property
    def carried(self):
        return {slot: (each.name, each.size) for slot, each in enumerate(self.inventory.slots) if each.size}


def play(drawing="", handlers="", kept=None, mode="Survival", inventory=None, **parts):
    """The agent stands at 0.5, 4, 0.5 and faces south, towards greater z."""
    xml = mission(drawing, handlers + OTHER_COMMANDS, **{"price": ""} | parts).replace("Survival", mode)
    if inventory is not None:
        xml = xml.replace("</AgentStart>", f"<Inventory>{inventory}</Inventory></AgentStart>")
    return Play(xml.replace("<Placement />", ""), kept)


def item(x, y, z, kind, more=""):
    return f'<DrawItem x="{x}" y="{y}" z="{z}" type="{kind}" {more}/>'


def slot(number, kind, quantity=1, more=""):
    return f'<InventoryItem slot="{number}" type="{kind}" quantity="{quantity}" {more}/>'
