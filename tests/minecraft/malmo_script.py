"""A script in the style of Malmo's samples, for its genuine bindings. It runs on Python 3.5 too.

Usage: python malmo_script.py PORT MISSION_FILE COMMAND...
"""

import json
import sys
import time

try:
    from malmo import MalmoPython
except ImportError:
    import MalmoPython

port, mission_file, commands = int(sys.argv[1]), sys.argv[2], sys.argv[3:]
host, pool = MalmoPython.AgentHost(), MalmoPython.ClientPool()
pool.add(MalmoPython.ClientInfo("127.0.0.1", port))
with open(mission_file) as stream:
    mission = MalmoPython.MissionSpec(stream.read(), True)
mission.requestVideo(32, 24)

for _ in range(5):
    for _retry in range(50):
        try:
            host.startMission(mission, pool, MalmoPython.MissionRecordSpec(), 0, "script")
            break
        except RuntimeError:
            time.sleep(0.1)
    state, total, frames, seen = host.getWorldState(), 0, 0, {}
    while not state.has_mission_begun:
        time.sleep(0.01)
        state = host.getWorldState()
    for command in [*commands, *[None] * 50]:
        if not state.is_mission_running:
            break
        if command:
            host.sendCommand(command + " 1")
        time.sleep(0.06)
        state = host.getWorldState()
        total += sum(reward.getValue() for reward in state.rewards)
        frames += len(state.video_frames)
        seen = json.loads(state.observations[-1].text) if state.observations else seen
    print(
        json.dumps(
            {
                "reward": total,
                "video": frames > 0,
                "stats": "XPos" in seen,
                "running": state.is_mission_running,
            }
        )
    )
