"""What crossing into Python and C costs. Start it through `run`."""

import importlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import passerby
import scenes

PEOPLE, TICKS, ROUNDS, CASES = 10_000, 300, 7, 4096
TARGET = Path(sys.argv[1])

# Seconds, and the digest.
Timing = tuple[float, str]


def in_python(scene: Path, explains: bool = False) -> Timing:
    hall = passerby.Simulation(scene, threads=1, explains=explains)
    began = time.perf_counter()
    for _ in range(TICKS):
        hall.step()
        hall.positions()
    return time.perf_counter() - began, hall.digest


def in_program(program: str, scene: Path) -> Timing:
    seconds, digest = subprocess.check_output([TARGET / program, scene, str(TICKS)], text=True).split()
    return float(seconds), digest


def stepping(folder: Path) -> None:
    scene = scenes.write(scenes.hall(PEOPLE, 0.5), folder)
    ways: dict[str, Callable[[], Timing]] = {
        "Rust": lambda: in_program("release/examples/pace_in_rust", scene),
        "C": lambda: in_program("embedding/pace_in_c", scene),
        "Python": lambda: in_python(scene),
        "Python, keeping stories": lambda: in_python(scene, explains=True),
    }
    # In turns, so that a change in the machine's pace falls on all alike.
    rounds = [[way() for way in ways.values()] for _ in range(ROUNDS)]
    if len({digest for timings in rounds for _, digest in timings}) != 1:
        sys.exit("the digests differ")
    medians = [statistics.median(seconds for seconds, _ in timings) for timings in zip(*rounds, strict=True)]
    print("| from | ms to step and read all positions | over Rust |\n| --- | --- | --- |")
    for name, seconds in zip(ways, medians, strict=True):
        print(f"| {name} | {seconds / TICKS * 1e3:.2f} | {seconds / medians[0] - 1:+.1%} |")


def deciding(folder: Path) -> None:
    """Three observed traits, a decision of three options, and a utility over all four."""
    # pyAgrum's generated bindings are only partly typed.
    gum: Any = importlib.import_module("pyagrum")
    influence_diagram: Any = importlib.import_module("pyagrum.influence_diagram")
    gum.initRandom(1)
    diagram = influence_diagram.fastID("a->$u<-b;c->$u<-*d[3]")
    diagram.saveBIFXML(str(folder / "five.bifxml"))
    engine, network = influence_diagram.ShaferShenoyLIMIDInference(diagram), passerby.Network(folder / "five.bifxml")
    draw = random.Random(1)
    cases = [{name: draw.choice("01") for name in "abc"} for _ in range(CASES)]

    def theirs(case: dict[str, str]) -> Any:
        engine.setEvidence(case)
        engine.makeInference()
        return engine.posteriorUtility("d")

    def seconds_each(decide: Callable[[dict[str, str]], object]) -> float:
        began = time.perf_counter()
        for case in cases:
            decide(case)
        return (time.perf_counter() - began) / CASES

    if any(network.decide(case) != str(theirs(case).toarray().argmax()) for case in cases[:64]):
        sys.exit("the two disagree")
    slow, fast = (statistics.median(seconds_each(way) for _ in range(ROUNDS)) for way in (theirs, network.decide))
    print(f"\nOne decision from Python: pyAgrum {slow * 1e6:.1f} µs, Passerby {fast * 1e6:.2f} µs, {slow / fast:.0f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        stepping(Path(scratch))
        deciding(Path(scratch))
