import random
import socket
import time
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import psutil
import pytest
from clients import free_port, stand_in_process
from commands import MALMAZE, result, saved_runs, started, wait_until

import malmaze
from malmaze.agent.live import retrying
from malmaze.minecraft.binding import client_link
from malmaze.minecraft.standin import session


class BadLink:
    """A socket that can break. Its data comes late and in pieces, so sockets overtake one another."""

    def __init__(self, connection, rng, breaks):
        self._connection, self._rng, self._breaks, self._queue = connection, rng, breaks, SimpleQueue()
        Thread(target=self._deliver, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._queue.put(None)

    def sendall(self, data):
        if next(self._breaks, False):
            self._queue.put(data[: len(data) // 2])
            raise ConnectionResetError
        self._queue.put(data)

    def _deliver(self):
        with self._connection:
            while (data := self._queue.get()) is not None:
                time.sleep(self._rng.choice([0, 0, 0, 0.002, 0.01]))
                cut = self._rng.choice([1, 3, 5, len(data) // 2])
                try:
                    self._connection.sendall(data[:cut])
                    time.sleep(0.0005)
                    self._connection.sendall(data[cut:])
                except OSError:
                    return


@pytest.mark.parametrize(("breaks", "seed"), [(0, 0), (5, 1)])
def test_late_split_reordered_and_dropped_frames_change_nothing(client, monkeypatch, breaks, seed):
    rng, dial, missions = random.Random(seed), session.dial, []
    # Drawn before any thread starts, so that the same sends break every time.
    schedule = iter(rng.sample([True] * breaks + [False] * (150 - breaks), 150))
    monkeypatch.setattr(
        session, "dial", lambda *where: missions.append(1) or BadLink(dial(*where), rng, schedule)
    )
    monkeypatch.setattr(client_link, "_LAST_WORDS_SECONDS", 0.3 if breaks else 5)
    options = {"level": "level5", "agent": "q", "runs": 15, "slip": 0.2, "mistime": 0.1, "seed": seed}
    live, offline = malmaze.solve(**options, live=client), malmaze.solve(**options)
    assert live.history == offline.history and live.q_table == offline.q_table
    assert not any(schedule)
    assert (len(missions) > 3 * 15) == bool(breaks)


def test_a_client_that_is_killed_and_comes_back():
    port = free_port()
    with (
        stand_in_process(port) as (first, address),
        started(*MALMAZE, "solve", "level4", "--live", address, "--out", "run") as solving,
    ):
        wait_until(lambda: saved_runs(Path("run")) >= 10)
        first.kill()
        first.wait()
        with stand_in_process(port):
            assert solving.wait(100) == 0
    assert result("resume", "run") == result("solve", "level4")


def test_a_client_that_stays_away_leaves_a_folder_to_resume_elsewhere(client, monkeypatch):
    monkeypatch.setattr(retrying, "RETRY_SECONDS", 0.5)
    monkeypatch.setattr(client_link, "_LAST_WORDS_SECONDS", 0.3)
    with stand_in_process() as (process, address):
        Thread(target=lambda: (wait_until(lambda: saved_runs(Path("run")) >= 10), process.kill())).start()
        with pytest.raises(malmaze.MalmazeError, match=r"(?s)gave up on the client.*malmaze resume run"):
            malmaze.solve("level4", live=address, out="run")
    assert malmaze.resume("run", live=client).history == malmaze.solve("level4").history


def test_an_agent_killed_again_and_again(client):
    rng, folder = random.Random(0), Path("run")
    command = ["solve", "level4", "--slip", 0.1, "--live", client, "--out", folder]
    for _ in range(3):
        wanted = saved_runs(folder) + rng.randint(1, 6)
        with started(*MALMAZE, *command):
            wait_until(lambda wanted=wanted: saved_runs(folder) >= wanted)
            time.sleep(rng.random() * 0.03)
        assert saved_runs(folder) >= wanted
        command = ["resume", folder]
    assert result("resume", folder) == result("solve", "level4", "--slip", 0.1)


def test_no_socket_is_left_open():
    def sockets():
        return [each for each in psutil.Process().net_connections() if each.type == socket.SOCK_STREAM]

    with stand_in_process() as (_, address):
        before = sockets()
        malmaze.solve("level3", live=address)
        assert len(sockets()) <= len(before)
