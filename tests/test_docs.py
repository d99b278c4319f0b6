"""Each page's examples run, in order, in an empty folder. A block with `file=` is saved under that name."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from malmaze.missions import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ADDRESS = "127.0.0.1:10000"  # an example that names it is given a stand-in client instead


def examples(page):
    blocks = re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S
    )
    return [(language, name, code) for language, name, code in blocks if name or language != "text"]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, request):
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    }
    shutil.copytree(ROOT / "examples", "examples")
    for language, name, code in examples(page):
        if name:
            Path(name).write_text(code, encoding="utf-8")
            continue
        runner = {"sh": ["bash", "-e"], "python": [sys.executable]}[language]
        if ADDRESS in code:
            code = code.replace(ADDRESS, request.getfixturevalue("client"))
        command = [*runner, "-c", code]
        done = subprocess.run(command, env=environment, input="", capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, ""), code


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_files_and_names_on_the_page_of_architecture_exist():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    sources = [path for path in (ROOT / "malmaze").rglob("*") if path.suffix in (".py", ".tsv")]
    mentions = re.findall(r"(?:`(\w+)` in )?`([\w/]+\.(?:py|tsv))`", page)
    assert len(mentions) > 30
    for name, file in mentions:
        texts = [path.read_text(encoding="utf-8") for path in sources if path.match(file)]
        assert file == "agent.py" or any(name in text for text in texts), (name, file)


def test_the_page_of_limits_is_complete():
    stated = re.findall(
        r"^\| `(\w+)` \| ([\d,]+)", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.M
    )
    assert dict(stated) == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
