"""A plain Malmo script, with nothing of malmaze in it: keep the right hand on the wall until the goal.

malmaze run wall_follower.py                          on the engine
malmaze run --live 127.0.0.1:10000 wall_follower.py   in Minecraft
python wall_follower.py                               in Minecraft, with Malmo's own bindings
"""

import json
import time

import MalmoPython

MAZE = """\
#########
#S..#...#
###.#.#.#
#...#.#.#
#.###.#.#
#.....#G#
#########"""
WAYS = [("north", 0, -1), ("east", 1, 0), ("south", 0, 1), ("west", -1, 0)]  # clockwise
MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About><Summary>Follow the wall</Summary></About>
  <ServerSection><ServerHandlers>
    <FlatWorldGenerator generatorString="3;7,3*1;1;"/>
    <ServerQuitFromTimeUp timeLimitMs="60000"/>
    <ServerQuitWhenAnyAgentFinishes/>
  </ServerHandlers></ServerSection>
  <AgentSection mode="Survival">
    <Name>follower</Name>
    <AgentStart><Placement x="1.5" y="4" z="1.5"/></AgentStart>
    <AgentHandlers>
      <ObservationFromGrid>
        <Grid name="around"><min x="-1" y="0" z="-1"/><max x="1" y="0" z="1"/></Grid>
      </ObservationFromGrid>
      <DiscreteMovementCommands/>
      <RewardForSendingCommand reward="-1"/>
      <RewardForTouchingBlockType><Block type="gold_block" reward="100"/></RewardForTouchingBlockType>
      <AgentQuitFromTouchingBlockType><Block type="gold_block"/></AgentQuitFromTouchingBlockType>
    </AgentHandlers>
  </AgentSection>
</Mission>"""

mission = MalmoPython.MissionSpec(MISSION, True)
for z, row in enumerate(MAZE.splitlines()):
    for x, tile in enumerate(row):
        if tile == "#":
            mission.drawCuboid(x, 4, z, x, 5, z, "glass")
        elif tile == "G":
            mission.drawBlock(x, 3, z, "gold_block")

agent_host = MalmoPython.AgentHost()
agent_host.startMission(mission, MalmoPython.MissionRecordSpec())
while not agent_host.peekWorldState().has_mission_begun:
    time.sleep(0.1)

heading, total, is_running = 0, 0.0, True
while is_running:
    time.sleep(0.3)  # the grid shows a move a few ticks late
    state = agent_host.getWorldState()
    total += sum(reward.getValue() for reward in state.rewards)
    is_running = state.is_mission_running
    if is_running and state.observations:
        around = json.loads(state.observations[-1].text)["around"]  # x changes fastest, then z
        for turn in (1, 0, -1, 2):  # right, straight on, left, back
            name, dx, dz = WAYS[(heading + turn) % 4]
            if around[3 * (dz + 1) + dx + 1] == "air":
                heading = (heading + turn) % 4
                agent_host.sendCommand(f"move{name} 1")
                break
print(f"The mission paid {total:g}.")
