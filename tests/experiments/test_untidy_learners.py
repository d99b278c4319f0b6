import json

from commands import output

LEARNER = "class Mine:\n    __init__ = learn = lambda *_: None\n    act = lambda *_: 0\n"


def test_an_untidy_learner_spoils_neither_the_output_nor_the_next_learner(tmp_path):
    untidy = "import os, random\nprint('hello')\nos.chdir('..')\nrandom.choice = None\n"
    (tmp_path / "untidy.py").write_text(untidy + LEARNER)
    (tmp_path / "tidy.py").write_text("import random\nrandom.choice([1])\n" + LEARNER)
    command = "sweep level1 --agent untidy:Mine,tidy:Mine --seeds 2 --runs 1 --jobs 1 --json"
    printed = output(*command.split(), cwd=tmp_path)
    assert [row["failed"] for row in json.loads(printed)["results"]] == [0, 0]
