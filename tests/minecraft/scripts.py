"""Running scripts under `malmaze run`."""

from pathlib import Path
from textwrap import dedent

from commands import run

NAMESPACE = "http://ProjectMalmo.microsoft.com"
# A corridor to the south, whose fourth block is the goal.
CORRIDOR = f"""<Mission xmlns="{NAMESPACE}"><About><Summary>corridor</Summary></About>
<ServerSection><ServerHandlers><FlatWorldGenerator generatorString="3;7,3*1;1;"/>
<DrawingDecorator><DrawBlock x="0" y="3" z="3" type="gold_block"/></DrawingDecorator>
<ServerQuitFromTimeUp timeLimitMs="60000" description="late"/><ServerQuitWhenAnyAgentFinishes/>
</ServerHandlers></ServerSection>
<AgentSection><Name>Ann</Name><AgentStart><Placement x="0.5" y="4" z="0.5"/></AgentStart><AgentHandlers>
<ObservationFromFullStats/><DiscreteMovementCommands/><MissionQuitCommands/>
<RewardForSendingCommand reward="-1"/>
<RewardForTouchingBlockType><Block type="gold_block" reward="100"/></RewardForTouchingBlockType>
<AgentQuitFromTouchingBlockType><Block type="gold_block" description="goal"/></AgentQuitFromTouchingBlockType>
</AgentHandlers></AgentSection></Mission>"""
PRELUDE = f"""import MalmoPython, json, sys, time
XML = {CORRIDOR!r}
host = MalmoPython.AgentHost()
def start(xml=XML, record=MalmoPython.MissionRecordSpec()):
    host.startMission(MalmoPython.MissionSpec(xml, True), record)
    while not host.getWorldState().has_mission_begun:
        time.sleep(0.1)
def ticks():
    return host.getWorldState().number_of_observations_since_last_state
def walk():
    total, state = 0, host.getWorldState()
    while state.is_mission_running:
        host.sendCommand("move 1")
        time.sleep(0.2)
        state = host.getWorldState()
        total += sum(each.getValue() for each in state.rewards)
    return total
"""


def run_script(source, *options, arguments=(), prelude=PRELUDE, **more):
    Path("agent.py").write_text(prelude + dedent(source))
    return run("run", *options, "agent.py", *arguments, **more)


def printed(source, *options, **more):
    done = run_script(source, *options, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
