"""Drives an AgentHost, and tells what it has heard in plain lists.

Malmo's compiled module exists only for old Pythons, so one of those runs this file as a script. It takes a
request on each line of its input, and answers with a line, both in JSON. So the file imports nothing of
malmaze, and keeps to the syntax of Python 3.6.
"""

import importlib
import json
import os
import signal
import sys
from contextlib import suppress
from typing import Any


class Driver:
    """`malmo` is the MalmoPython module, ours or the genuine one."""

    def __init__(self, malmo: Any):
        self._malmo = malmo
        self.agent_host: Any = None
        self._mission = ""

    def load(self, mission: str) -> None:
        if mission != self._mission:
            self._mission, self._spec = mission, self._malmo.MissionSpec(mission, True)

    def start(self, client: Any = None) -> None:
        malmo = self._malmo
        if self.agent_host is None:
            self.agent_host = self._new_agent_host()
            self.agent_host.setObservationsPolicy(malmo.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
            self.agent_host.setRewardsPolicy(malmo.RewardsPolicy.KEEP_ALL_REWARDS)
        pool = malmo.ClientPool()
        if client:
            pool.add(malmo.ClientInfo(*client))
        self.agent_host.startMission(self._spec, pool, malmo.MissionRecordSpec(), 0, "malmaze")

    def send(self, commands: str) -> None:
        self.agent_host.sendCommand(commands)

    def news(self, dimensions: "list[int]") -> "list[Any]":
        return news_in(self.agent_host.getWorldState(), dimensions)

    def leave(self) -> None:
        if self.agent_host and self.agent_host.peekWorldState().is_mission_running:
            self.send("quit")
            self.agent_host = None  # one that has lost its client would refuse every new mission

    def _new_agent_host(self) -> Any:
        return self._malmo.AgentHost()


def news_in(state: Any, dimensions: "list[int]") -> "list[Any]":
    """Whether the mission has begun, and its observations, rewards, control messages and errors."""
    return [
        state.has_mission_begun,
        [each.text for each in state.observations],
        [[_value(each, dimension) for dimension in dimensions] for each in state.rewards],
        [each.text for each in state.mission_control_messages],
        [each.text for each in state.errors],
    ]


def _value(reward: Any, dimension: int) -> float:
    return float(reward.getValueOnDimension(dimension)) if reward.hasValueOnDimension(dimension) else 0.0


def _genuine_module() -> Any:
    # The official package holds the module; the other builds put it on the path.
    with suppress(ImportError):
        return importlib.import_module("malmo.MalmoPython")
    return importlib.import_module("MalmoPython")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # malmaze ends this process by closing its input
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # the compiled module prints lines of its own

    def answer(result: Any = None, error: Any = None) -> None:
        with suppress(OSError):  # malmaze has stopped listening
            print(json.dumps([result, error and str(error)]), file=answers, flush=True)

    try:
        driver = Driver(_genuine_module())
    except ImportError as error:
        return answer(error=error)
    answer()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            answer(getattr(driver, method)(*arguments))
        except RuntimeError as error:
            answer(error=error)
    driver.leave()


if __name__ == "__main__":
    main()
