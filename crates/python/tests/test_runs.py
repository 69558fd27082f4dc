import html
import json
import signal
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import passerby
import pytest

ENDLESS = {"crowd.all.goal": [], "duration": 100_000}


def test_a_run_is_that_of_the_command_line_and_reads_as_data_frames(project, command):
    command("run scene.toml --out theirs --seed 3 --duration 12 --set crowd.all.count=30")
    run = passerby.run("scene.toml", seed=3, duration=5, set={"crowd.all.count": 30}).resume(12)
    theirs = passerby.Run("theirs")
    assert run.folder == project / "runs/1"
    assert run.summary["digest"] == theirs.summary["digest"]
    assert run.trajectories().equals(theirs.trajectories())
    assert run.trajectories("sam", start=1, end=2).time.tolist() == pytest.approx([tick / 10 for tick in range(10, 21)])
    assert run.trajectories([]).empty
    assert "respond" in set(run.decisions().network)
    assert "sam" in set(run.actions().person) & set(run.notes().person) & set(run.bodies().person)
    assert run.measures().time.tolist() == list(range(13))
    assert repr(run.why("sam")).rstrip() == command("why theirs sam").rstrip()
    assert run.why("sam", at=3).data == json.loads(command("why theirs sam --at 3 --json"))
    assert run.export("sam.csv", people="sam", fps=1) == [Path("sam.csv")]

    framed = run._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(framed) == (run.folder / "replay.html").read_text()


def test_mistakes_are_named(project):
    brief = passerby.run(".", "brief", duration=1, record="summary")
    for attempt, expected in [
        (lambda: passerby.run("staton"), "did you mean `station`"),
        (lambda: passerby.run(".", "brief"), "already a run"),
        (lambda: passerby.run(".", duration=-1), "expected seconds"),
        (lambda: passerby.run(".", record_every=0.15), "multiple of 0.1"),
        (lambda: passerby.run(".", set={"crowd.al.count": 1}), "did you mean `all`"),
        (lambda: passerby.Run("nowhere"), "no run here"),
        (brief.trajectories, "record='all'"),
    ]:
        with pytest.raises(passerby.InputError, match=expected):
            attempt()


@pytest.fixture
def interruptible():
    """A shell starts background jobs with Ctrl-C ignored, and children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("-m passerby run . --out run --set crowd.all.goal=[] --duration 100000".split(), 130),
        (["-c", f"import passerby; passerby.run('.', 'run', set={ENDLESS})"], -signal.SIGINT),
    ],
)
def test_ctrl_c_leaves_a_run_that_resumes(project, interruptible, arguments, code):
    with subprocess.Popen([sys.executable, *arguments]) as child:
        while not (project / "run/setting.json").exists():
            assert child.poll() is None
            time.sleep(0.005)
        child.send_signal(signal.SIGINT)
    run = passerby.Run("run")
    assert (child.returncode, run.summary["ended"]) == (code, "interrupted")
    duration = run.summary["simulated_s"] + 2
    whole = passerby.run(".", set=ENDLESS, duration=duration, record="summary")
    assert run.resume(duration).summary["digest"] == whole.summary["digest"]


def test_the_package_serves_the_studio_until_ctrl_c(project, interruptible):
    arguments = [sys.executable, "-m", "passerby", "studio", ".", "--no-open"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as child:
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(child.stdout.readline().strip()) as page:
                assert b"<canvas" in page.read()
        finally:
            child.send_signal(signal.SIGINT)
    assert child.returncode == -signal.SIGINT
