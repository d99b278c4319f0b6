import os
import sys
import tarfile
from pathlib import Path

import pytest
from commands import refusal
from scripts import PRELUDE, printed, run_script

import malmaze

NO_DISPLAY = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "MALMO_XSD_PATH")}


def test_every_spelling_of_the_import_gives_our_module():
    Path("vendor").mkdir()
    for native in ("MalmoPython.so", "vendor/MalmoPython.so"):
        Path(native).write_text("built for another machine")
    source = """
        import malmo.MalmoPython, malmo.malmoutils, malmoutils, vendor.MalmoPython as vendored, os
        from malmo import MalmoPython as packaged
        from malmaze import MalmoPython as ours
        from builtins import range
        from past.utils import old_div
        print(MalmoPython is malmo.MalmoPython is packaged is vendored is ours)
        print(malmoutils is malmo.malmoutils)
        malmoutils.parse_command_line(host)
        print(host.receivedArgument("test"), sys.argv, __name__, "MALMO_XSD_PATH" in os.environ)
    """
    assert printed(source, arguments=["--test", "-v"], env=NO_DISPLAY) == [
        "True",
        "True",
        "True ['agent.py', '--test', '-v'] __main__ True",
    ]


def test_a_projects_own_helpers_come_first():
    Path("malmoutils.py").write_text("mine = 7")
    assert printed("import malmoutils; print(malmoutils.mine)") == ["7"]


def test_each_way_to_wait_moves_the_game_on():
    source = """
        import asyncio, sched, threading
        from datetime import datetime
        from time import sleep, monotonic
        from timeit import default_timer
        def watch_the_clock(seconds):
            until = time.time() + seconds
            while time.time() < until:
                pass
        def by_timer(seconds):
            timer = threading.Timer(seconds, int)
            timer.start()
            timer.join()
        def by_scheduler(seconds):
            scheduler = sched.scheduler()
            scheduler.enter(seconds, 0, int)
            scheduler.run()
        start()
        for wait in (sleep, watch_the_clock, threading.Event().wait, by_timer, by_scheduler,
                     lambda seconds: asyncio.run(asyncio.sleep(seconds))):
            wait(2)
            print(ticks())
        print(ticks(), ticks())
        clocks = (time.time, monotonic, default_timer, time.clock, lambda: datetime.now().timestamp())
        before = [clock() for clock in clocks]
        sleep(86400)
        print({round(clock() - then) for clock, then in zip(clocks, before)})
    """
    assert printed(source) == [*["40"] * 6, "1 1", "{86400}"]


def test_python_itself_keeps_the_real_clock():
    source = """
        import queue, subprocess
        before = time.time()
        subprocess.run([sys.executable, "-c", "import time; time.sleep(0.2)"], timeout=100)
        try:
            queue.Queue().get(timeout=0.1)
        except queue.Empty:
            print(round(time.time() - before, 2))
    """
    assert printed(source) == ["0.0"]


def test_threads_wake_in_order():
    source = """
        import threading
        woken = []
        def beat(name, pause):
            for _ in range(3):
                time.sleep(pause)
                woken.append(name)
        threads = [threading.Thread(target=beat, args=each) for each in (("a", 700), ("b", 1000))]
        for each in threads:
            each.start()
        for each in threads:
            each.join()
        print("".join(woken))
    """
    assert printed(source) == ["ababab"]


@pytest.mark.parametrize("release", ["start", "queue", "join"])
def test_the_clock_waits_for_a_thread_that_is_due_to_run(release):
    """The second thread is started or released while the first is about to wake, over and over."""
    source = f"""
        import queue, threading
        def late():
            time.sleep(2000)
            woken.append("late")
        def early(wait):
            wait()
            time.sleep(1000)
            woken.append("early")
        def started(work, *arguments):
            thread = threading.Thread(target=work, args=arguments)
            thread.start()
            return thread
        def by_start():
            return [started(early, int)]
        def by_queue():
            mail = queue.Queue()
            return [started(early, mail.get), started(lambda: (time.sleep(1), mail.put(0)))]
        def by_join():
            return [started(early, started(lambda: time.sleep(1)).join)]
        firsts = set()
        for _ in range(60):
            woken = []
            for each in [started(late), *by_{release}()]:
                each.join()
            firsts.add(woken[0])
        print(*firsts)
    """
    assert printed(source) == ["early"]


@pytest.mark.parametrize(
    "beside", ["", "threading.Thread(target=threading.Event().wait, daemon=True).start()"]
)
def test_a_thread_that_has_done_its_work_is_over_when_a_long_sleep_ends(beside):
    """Python takes a thread off its lists a moment before it marks it as ended."""
    source = f"""
        import hashlib, threading
        {beside}
        still_alive = 0
        for rounds in range(1, 3000):
            worker = threading.Thread(target=hashlib.pbkdf2_hmac, args=("sha256", b"", b"", rounds % 300 + 1))
            worker.start()
            time.sleep(1000)
            still_alive += worker.is_alive()
        print(still_alive)
    """
    assert printed(source) == ["0"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a thread is ready to run")
def test_a_thread_that_is_long_on_one_instruction_is_idle_only_if_it_is_blocked():
    source = """
        import hashlib, threading
        held = threading.Lock()
        held.acquire()
        threading.Thread(target=held.acquire, daemon=True).start()
        worker = threading.Thread(target=hashlib.pbkdf2_hmac, args=("sha256", b"", b"", 10**6))
        worker.start()
        time.sleep(1000)
        print(worker.is_alive())
    """
    assert printed(source) == ["False"]


@pytest.mark.parametrize("first_line", ["", "from malmo import MalmoPython\n"])
def test_a_worker_in_a_new_python_finds_malmo(first_line):
    source = """
        import malmoutils, multiprocessing
        def work():
            start()
            return walk()
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(work))
    """
    assert printed(source, prelude=first_line + PRELUDE) == ["97.0"]


def test_real_time_takes_its_time():
    source = """
        import os
        before = os.times().elapsed
        start()
        print(walk(), os.times().elapsed - before > 0.5)
    """
    assert printed(source, "--real-time") == ["97.0 True"]


def test_a_seed_fixes_all_chance():
    source = """
        import random, numpy
        print(random.random(), numpy.random.rand(), numpy.random.default_rng().random(), {*"abcdefghij"})
        random.seed()
        print(random.random(), random.Random().random())
    """
    first, again, other = (printed(source, "--seed", seed) for seed in (1, 1, 2))
    assert first == again and not set(first) & set(other)


@pytest.mark.parametrize("catching", ["except RuntimeError: pass", "except: pass", "except: sys.exit(1)"])
def test_missions_stops_an_endless_script(catching):
    source = f"""
        log = open("log.txt", "w")
        while True:
            try:
                start()
                print(walk(), file=log)
            {catching}
    """
    printed(source, "--missions", 3, "--out", "saved")
    assert Path("log.txt").read_text() == "97.0\n" * 3
    saved = malmaze.read_folder("saved")
    assert list(saved.rewards) == [97] * 3
    assert saved.paths[2] == [(0, 4, z) for z in range(4)]


def test_the_exit_status_and_the_traceback_are_the_scripts_own():
    assert run_script("sys.exit(7)").returncode == 7
    done = run_script("def f():\n    1 / 0\nf()", prelude="")
    assert done.returncode == 1 and "malmaze/" not in done.stderr
    assert [line.split(", ", 1)[1] for line in done.stderr.splitlines() if "File" in line] == [
        "line 3, in <module>",
        "line 2, in f",
    ]


def test_what_is_no_script_is_refused_before_a_folder_is_made():
    Path("wide.py").write_text("print(1)", encoding="utf-16")
    Path("notes.ipynb").write_text("{}")
    for name, cause in (("absent.py", "cannot read"), ("wide.py", "UTF-16"), ("notes.ipynb", "notebook")):
        assert cause in refusal("run", "--out", "saved", name)
    assert not Path("saved").exists()


@pytest.mark.parametrize("line", ['print "hello"', "xrange(3)", "import Tkinter", "{}.iteritems()"])
def test_python_2_is_named(line):
    assert "agent.py, line 2: this is Python 2" in run_script(f"\n{line}", prelude="").stderr


def test_python_2_is_named_where_its_tabs_fail_first():
    assert "this is Python 2" in run_script("if 1:\n        a = 1\n\tprint a", prelude="").stderr


def test_a_windows_path_that_only_python_2_could_read_is_explained():
    assert "line 1: Python 3 reads the backslashes" in run_script(r'"C:\Users\Ann"', prelude="").stderr


def test_a_project_that_began_as_a_sample_finds_the_mission_beside_it():
    Path("cliff.xml").write_text("mine")
    source = """
        import os
        path = os.path.join(os.environ["MALMO_XSD_PATH"], "..", "sample_missions", "cliff.xml")
        print(open(path).read(), path, sep="\\n")
    """
    text, path = printed(source, env=NO_DISPLAY)
    assert text == "mine" and not Path(path).exists() and not Path("sample_missions").exists()


def test_a_mere_mistake_is_not_called_python_2():
    assert "Python 2" not in run_script("print(1 +)", prelude="").stderr


def test_a_mission_that_is_refused_for_ever_stops_the_script():
    source = """
        while True:
            try:
                start(XML.replace("FlatWorldGenerator generatorString", "DefaultWorldGenerator seed"))
            except MalmoPython.MissionException:
                time.sleep(2)
    """
    done = run_script(source)
    assert done.returncode == 1 and done.stderr.count("line 2: DefaultWorldGenerator") == 1
    assert "--live" in done.stderr


def test_windows_need_no_display():
    source = """
        from tkinter import *
        from PIL import ImageTk
        import matplotlib
        matplotlib.use("TkAgg")
        import matplotlib.pyplot as plt
        root = Tk()
        Canvas(root).create_line(0, 0, 1, 1, arrow=LAST)
        plt.plot([1, 2])
        plt.savefig("curve.png")
        start()
        root.after(2000, lambda: print(ticks()))
        root.mainloop()
    """
    assert printed(source, env=NO_DISPLAY) == ["40"] and Path("curve.png").exists()


@pytest.mark.parametrize("is_live", [False, True])
def test_a_record_has_malmos_layout(is_live, client):
    source = """
        import builtins, functools
        builtins.print = functools.partial(print, flush=True)  # as Malmo's own malmoutils does
        record = MalmoPython.MissionRecordSpec("record.tgz")
        record.recordCommands(), record.recordRewards(), record.recordObservations()
        record.recordBitmaps(MalmoPython.FrameType.VIDEO)
        camera = "<VideoProducer><Width>8</Width><Height>4</Height></VideoProducer>"
        start(XML.replace("<AgentHandlers>", "<AgentHandlers>" + camera), record)
        print(walk())
    """
    assert printed(source, *["--live", client] * is_live) == ["97.0"]
    with tarfile.open("record.tgz") as archive:
        files = {each.name.partition("/")[2]: archive.extractfile(each).read() for each in archive}
    assert set(files) == {
        *("commands.txt", "observations.txt", "rewards.txt", "missionInit.xml", "missionEnded.xml"),
        *("video_frames/bmps_000000.tar.gz", "video_frames/frame_info.txt"),
    }
    assert [line[23:] for line in files["commands.txt"].splitlines()] == [b"move 1"] * 3
    assert [line[23:] for line in files["rewards.txt"].splitlines()] == [b"0:-1", b"0:-1", b"0:99"]
    Path("frames.tgz").write_bytes(files["video_frames/bmps_000000.tar.gz"])
    with tarfile.open("frames.tgz") as frames:
        assert len(frames.extractfile("frame_000000.ppm").read()) == len("P6 8 4 255 ") + 8 * 4 * 3


def test_old_scripts_may_unbuffer_their_output_and_log_everything():
    source = """
        import logging, os
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 0)
        logging.basicConfig(level=logging.DEBUG)
        print(sys.stdout.line_buffering, logging.getLogger("numba.core").isEnabledFor(logging.DEBUG))
    """
    assert printed(source) == ["True False"]
