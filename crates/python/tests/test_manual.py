"""Follows the manual's pages as a reader would, in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import passerby
import pytest

ROOT = Path(__file__).parents[3]
# A block, with the name of its file if that stands on a line of its own before it.
BLOCK = re.compile(r"^(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = f"'{os.environ['PASSERBY']}'" if "PASSERBY" in os.environ else "python -m passerby"
    commands = f'python() {{ \'{sys.executable}\' "$@"; }}; passerby() {{ {program} "$@"; }}\n'

    def follow(page, *brought):
        printed = ""
        for path in brought:
            shutil.copy(ROOT / path[0], path[1])
        for file, language, text in BLOCK.findall((ROOT / "docs" / page).read_text()):
            if file:
                Path(file).write_text(text)
            elif language == "python":
                Path("example.py").write_text("import passerby\n" + text)
                printed += subprocess.check_output([sys.executable, "example.py"], text=True)
            else:
                assert language == "sh"
                printed += subprocess.check_output(["bash", "-ec", commands + text], text=True)
        return printed

    return follow


def test_the_planner_finds_the_wider_door_quicker(follow):
    follow("tutorial-planner.md", *[(f"examples/office/door-{width}.dxf", ".") for width in (900, 1500)])
    sweep = passerby.Sweep("doors")
    assert sweep.results().cleared.tolist() == [True] * 100
    assert sweep.means().query("quantity == 'cleared_s'").difference_high.iloc[1] < -10


def test_the_animator_gets_their_character_performing(follow):
    follow("tutorial-animator.md", ("fuzz/seeds/motion_gltf/figure.gltf", "hero.gltf"))
    actions = passerby.Run("take-2").actions()
    assert {"wave", "sit_on"} <= set(actions.query("person == 'hero' and outcome != 'failed'").action)
    assert "walk_to" in set(actions.query("person == 'friend'").action)
    assert b'"hero"' in Path("square.glb").read_bytes()
    assert "Frames: 601" in Path("hero.bvh").read_text()


def test_the_developer_is_shown_the_way(follow):
    assert "Began giving directions" in follow("tutorial-developer.md")


def test_the_page_on_python_runs(follow):
    assert "officer-1 is one of the crowd" in follow("python.md")
    assert len(passerby.Sweep("sweeps/crowd").results()) == 6
