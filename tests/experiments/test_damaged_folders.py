"""Whatever happens to a saved folder's files, it opens or gives a message."""

import random
import re
import shutil
from pathlib import Path

import pytest

import malmaze

ODD = ["", "0", "-1", "1e99", "nan", "9" * 20, "null", "[]", '"x"', "0.5", "\0"]


def damage(file, rng):
    text = file.read_text()
    value = rng.choice(list(re.finditer(r"[\w.-]+", text)))
    rest = rng.choice([text[value.end() :]] * 5 + [""])
    file.write_text(text[: value.start()] + rng.choice(ODD) + rest)


@pytest.mark.parametrize(
    "save",
    [
        lambda: malmaze.solve("S.\n.G", "q", runs=5, out="whole"),
        lambda: malmaze.sweep("S.\n.G", "explorer", seeds=2, jobs=1, out="whole"),
    ],
    ids=["training", "sweep"],
)
def test_any_damage_gives_a_result_or_a_message(save):
    save()
    rng, refused = random.Random(0), 0
    for _ in range(60):
        shutil.copytree("whole", "damaged", dirs_exist_ok=True)
        damage(rng.choice(sorted([*Path("damaged").rglob("*.json"), *Path("damaged").glob("*.csv")])), rng)
        try:
            malmaze.describe(malmaze.read_folder("damaged"))
        except malmaze.MalmazeError as error:
            assert str(error).startswith("damaged")
            refused += 1
    assert 0 < refused < 60
