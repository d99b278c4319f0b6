"""How fast a Malmo script runs. Usage: malmaze run benchmarks/scripts.py"""

import json
import time

import MalmoPython

TICK_SECONDS = 0.05


def mission(seconds, number=0):
    spec = MalmoPython.MissionSpec()
    spec.timeLimitInSeconds(seconds)
    spec.startAt(0.5, 227, 0.5)
    spec.drawCuboid(-10, 226, -10, 10, 226, 10, "sandstone")
    spec.drawBlock(number % 10, 226, 9, "gold_block")
    spec.observeGrid(-2, -1, -2, 2, 0, 2, "near")
    return spec


def start(host, spec):
    host.startMission(spec, MalmoPython.MissionRecordSpec())
    while not host.getWorldState().has_mission_begun:
        time.sleep(TICK_SECONDS)


def ticks_a_second(host, spec, commands):
    """Each tick is read and decoded. Only the processor's time is real under `malmaze run`."""
    start(host, spec)
    for command in commands:
        host.sendCommand(command)
    ticks, began = 0, time.process_time()
    while (state := host.getWorldState()).is_mission_running:
        json.loads(state.observations[-1].text)
        ticks += all(frame.pixels for frame in state.video_frames)
        time.sleep(TICK_SECONDS)
    return ticks / (time.process_time() - began)


def start_milliseconds(host, count=200):
    """Each mission differs from the last, so it is read afresh."""
    began = time.process_time()
    for number in range(count):
        start(host, mission(0.05, number))
        time.sleep(1)
    return (time.process_time() - began) / count * 1000


host, walking = MalmoPython.AgentHost(), ["move 1", "turn 0.3"]
for name, commands in (("standing", []), ("walking", walking)):
    speed = ticks_a_second(host, mission(1000), commands) * TICK_SECONDS
    print(f"stats and grid, {name}: {speed:,.0f} times real time")
print(f"a mission's start: {start_milliseconds(host):.1f} ms")
for seconds in (1, 250):  # the first loads the camera
    (filmed := mission(seconds)).requestVideo(64, 64)
    rate = ticks_a_second(host, filmed, walking)
print(f"with a frame of 64 x 64: {rate:,.0f} ticks a second")
