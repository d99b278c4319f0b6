import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from clients import stand_in
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=1500)
settings.load_profile(os.environ.get("MALMAZE_PROPERTIES", "quick"))

# The tests start hundreds of processes, which would otherwise each compile all the source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

_INSIDE = "MALMAZE_TEST_NAMESPACE"
_UNSHARE = ["unshare", "--map-root-user", "--net"]


def pytest_configure():
    if os.environ.get(_INSIDE):
        import fcntl

        with socket.socket() as handle:
            fcntl.ioctl(handle, 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS: loopback up


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run a test marked `isolated` again, in a network namespace that has only loopback."""
    if not pyfuncitem.get_closest_marker("isolated") or os.environ.get(_INSIDE):
        return None
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode:
        missing("a network namespace")
    command = [*_UNSHARE, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", pyfuncitem.nodeid]
    environment = os.environ | {_INSIDE: "1"}
    done = subprocess.run(
        command, cwd=pyfuncitem.config.rootpath, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout + done.stderr
    return True


def missing(what):
    (pytest.fail if os.environ.get("MALMAZE_SKIP_NOTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def client():
    with stand_in() as address:
        yield address


@pytest.fixture(scope="session")
def malmo_python():
    return os.environ.get("MALMAZE_MALMO_PYTHON") or missing("MALMAZE_MALMO_PYTHON, a Python with mbag-malmo")


@pytest.fixture(scope="session")
def schemas(malmo_python):
    package = subprocess.check_output([malmo_python, "-c", "import malmo; print(*malmo.__path__)"], text=True)
    return Path(package.strip(), "Schemas")


@pytest.fixture(scope="session")
def schema(schemas):
    from lxml import etree

    return lambda name: etree.XMLSchema(etree.parse(schemas / f"{name}.xsd"))


@pytest.fixture(scope="session")
def chromium():
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    ) or missing("Chromium")


@pytest.fixture(scope="session")
def real_data():
    return Path(os.environ.get("MALMAZE_REAL_DATA") or pytest.skip("needs MALMAZE_REAL_DATA"))
