"""A script for Malmo's genuine bindings and for ours. It prints what it finds, as one line of JSON.

Usage: either_binding.py names | builders | play PORT MISSION_FILE COMMAND...
"""

import json
import sys
import time
from xml.etree.ElementTree import canonicalize

import malmo  # noqa: F401
import MalmoPython


def names():
    def public(owner):
        return sorted(name for name in dir(owner) if not name.startswith("_"))

    found = {"": public(MalmoPython)}
    for name in found[""]:
        owner = getattr(MalmoPython, name)
        fields = [each for each in getattr(owner, "__dataclass_fields__", []) if not each.startswith("_")]
        constants = {each: int(getattr(owner, each)) for each in dir(owner) if each.isupper()}
        if not name.endswith(("Vector", "Exception", "Details", "Pool")):
            found[name] = constants or sorted({*public(owner), *fields})
    return found


def builders():
    mission = MalmoPython.MissionSpec()
    calls = """
        setSummary("a<b") timeLimitInSeconds(2.5) setWorldSeed("7") forceWorldReset()
        setTimeOfDay(9,False) drawBlock(1,2,3,"stone") drawCuboid(1,2,3,4,5,6,"air")
        drawItem(1,2,3,"apple") drawSphere(1,2,3,4,"ice") drawLine(1,2,3,4,5,6,"sand") startAt(1,2,3)
        startAtWithPitchAndYaw(0.5,2,3,30,90) endAt(1,2,3,0.5) setModeToSpectator() setModeToCreative()
        requestVideo(8,4) requestVideoWithDepth(16,8) setViewpoint(1)
        rewardForReachingPosition(1,2,3,4,0.25) observeRecentCommands() observeHotBar()
        observeFullInventory() observeGrid(1,2,3,4,5,6,"g") observeDistance(1,2,3,"d") observeChat()
        allowAllChatCommands() removeAllCommandHandlers() allowContinuousMovementCommand("move")
        allowDiscreteMovementCommand("turn") allowDiscreteMovementCommand("look")
        allowAllAbsoluteMovementCommands() allowAllInventoryCommands() createDefaultTerrain()
        getVideoWidth(0) getVideoChannels(0) getNumberOfAgents()"""
    answers = [eval("mission." + call, {"mission": mission}) for call in calls.split()]
    verbs = {each: list(mission.getAllowedCommands(0, each)) for each in mission.getListOfCommandHandlers(0)}
    return answers, verbs, canonicalize(mission.getAsXML(False), strip_text=True)


def play(port, mission_file, *commands):
    host, pool, found = MalmoPython.AgentHost(), MalmoPython.ClientPool(), []
    pool.add(MalmoPython.ClientInfo("127.0.0.1", int(port)))
    with open(mission_file) as stream:
        mission = MalmoPython.MissionSpec(stream.read(), True)
    mission.observeGrid(-1, -1, -1, 1, 0, 1, "near")
    mission.requestVideo(16, 12)
    host.startMission(mission, pool, MalmoPython.MissionRecordSpec(), 0, "")
    while not host.getWorldState().video_frames:
        time.sleep(0.05)
    for command in commands:
        host.sendCommand(command)
        time.sleep(0.7)
        state = host.getWorldState()
        found.append([state.is_mission_running, [each.getValue() for each in state.rewards]])
        if state.is_mission_running:
            seen, frame = json.loads(state.observations[-1].text), state.video_frames[-1]
            found[-1].append({key: value for key, value in seen.items() if "Time" not in key})
            found[-1].append([frame.zPos, frame.yaw, frame.pixels.hex()])
    return found


print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
