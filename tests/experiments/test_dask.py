import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from clients import free_port
from commands import MALMAZE, started, wait_until
from test_many_learners import FAULTS, written

import malmaze
from malmaze.experiments.sweeps import workers

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.mark.parametrize("stage", ["connecting", "waiting"])
def test_a_time_out_is_explained(monkeypatch, stage):
    dask = MagicMock(KilledWorker=LookupError)
    failing = dask.Client if stage == "connecting" else dask.Client().wait_for_workers
    failing.side_effect = TimeoutError
    monkeypatch.setitem(sys.modules, "distributed", dask)
    with pytest.raises(malmaze.MalmazeError, match="start one with: dask"):
        malmaze.sweep("level1", seeds=2, scheduler="tcp://127.0.0.1:8786")


@pytest.mark.isolated
def test_a_cluster_outlasts_a_lost_worker_and_faulty_learners(monkeypatch):
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    with monkeypatch.context() as patch, pytest.raises(malmaze.MalmazeError, match="no Dask scheduler"):
        patch.setattr(workers, "_CONNECT_SECONDS", 0.2)
        malmaze.sweep("level1", scheduler=address)
    with ExitStack() as stack:

        def launch(role, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *ON_LOOPBACK, *arguments]
            return stack.enter_context(started(*command, stdout=None, stderr=None))

        launch("scheduler", "--port", port)
        doomed = launch("worker", address, "--nthreads", 1, "--no-nanny")
        options = ["level3", "--agent", "q,explorer", "--seeds", 60, "--scheduler", address, "--out", "sweep"]
        sweeping = stack.enter_context(started(*MALMAZE, "sweep", *options))
        wait_until(lambda: len(list(Path("sweep/parts").glob("*.json"))) >= 2)
        doomed.kill()
        nanny = launch("worker", address, "--nthreads", 1)  # as by default, whose worker is a daemon
        stack.callback(lambda: (nanny.terminate(), nanny.wait()))
        assert sweeping.poll() is None
        assert sweeping.wait(150) == 0, sweeping.stderr.read()
        at_home = malmaze.sweep("level3", ["q", "explorer"], seeds=60, jobs=1)
        assert malmaze.read_folder("sweep").results == at_home.results

        causes = {written(name, FAULTS[name][0]): FAULTS[name][1] for name in ("dies", "loops")}
        agents = [*causes, written("sound", "assert vars(sys).setdefault('seed', self.seed) == self.seed")]
        best, *failed = malmaze.sweep(
            "level1", agents, seeds=1, runs=2, time_limit=1, scheduler=address
        ).results
        assert (best.agent, best.mean_reward) == ("sound.py:L", -106)
        assert all(causes[row.agent] in row.failure for row in failed)
        later = malmaze.sweep("level1", best.agent, seeds=1, seed=1, runs=2, scheduler=address)
        assert not later.results[0].failed  # what it left in `sys` is gone
