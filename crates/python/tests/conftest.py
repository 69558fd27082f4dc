import os
import subprocess
import sys

import pytest

SCENE = """duration = 40
level = [{ name = "ground", plan = "hall.wkt" }]
place = [{ name = "east", kind = "exit", area = "POLYGON ((39 0, 40 0, 40 10, 39 10, 39 0))" }]
crowd = [{ name = "all", count = 20, goal = "east" }, { name = "cast", people = "people.csv" }]
event = [{ kind = "collapse", at = 1, person = "jane" }]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder, which holds `scene.toml`."""
    (tmp_path / "hall.wkt").write_text("POLYGON ((0 0, 40 0, 40 10, 0 10, 0 0))")
    (tmp_path / "people.csv").write_text("id,x,y,heading,helpful,courage\njane,20,5,0,,\nsam,12,5,0,1,1\n")
    (tmp_path / "scene.toml").write_text(SCENE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command():
    """Runs the program that cargo built if PASSERBY names it, and otherwise the package's own."""
    program = [os.environ["PASSERBY"]] if "PASSERBY" in os.environ else [sys.executable, "-m", "passerby"]
    return lambda arguments: subprocess.check_output([*program, *arguments.split()], text=True)
