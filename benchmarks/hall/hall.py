"""Whole minds beside RVO2's avoidance alone, on one thread, in the same hall and the same run."""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyrvo

STEP_S = 0.1
MARGIN_M = 5.0
EXIT_DEPTH_M = 1.0
JITTER_M = 0.15
PEOPLE_PER_COLLAPSE = 2000
DIRECTIONS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}


@dataclass(frozen=True)
class Person:
    x: float
    y: float
    goal: str
    speed: float


def populate(count: int, density: float, rng: random.Random) -> tuple[float, list[Person]]:
    """The side of the hall, and its people on a jittered grid."""
    inner = math.sqrt(count / density)
    across = math.ceil(math.sqrt(count))

    def coordinate(cell: int) -> float:
        return MARGIN_M + (cell + 0.5) * inner / across + rng.uniform(-JITTER_M, JITTER_M)

    def speed() -> float:
        return min(2.12, max(0.56, rng.gauss(1.34, 0.26)))

    goals = list(DIRECTIONS)
    people = [Person(coordinate(i % across), coordinate(i // across), rng.choice(goals), speed()) for i in range(count)]
    return inner + 2 * MARGIN_M, people


def rectangle(x0: float, y0: float, x1: float, y1: float) -> str:
    return f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


def write_scene(folder: Path, side: float, people: list[Person], rng: random.Random) -> Path:
    (folder / "hall.wkt").write_text(rectangle(0, 0, side, side))
    rows = [f"p{i},{p.x:.3f},{p.y:.3f},{p.goal},{p.speed:.3f}" for i, p in enumerate(people)]
    (folder / "people.csv").write_text("\n".join(["id,x,y,goal,speed", *rows]))
    exits = {
        "east": rectangle(side - EXIT_DEPTH_M, 0, side, side),
        "north": rectangle(0, side - EXIT_DEPTH_M, side, side),
        "west": rectangle(0, 0, EXIT_DEPTH_M, side),
        "south": rectangle(0, 0, side, EXIT_DEPTH_M),
    }
    parts = ["format = 1", '[[level]]\nname = "hall"\nplan = "hall.wkt"']
    parts += [f'[[place]]\nname = "{name}"\nkind = "exit"\narea = "{area}"' for name, area in exits.items()]
    parts.append('[[crowd]]\nname = "crowd"\npeople = "people.csv"\nacquaintances = 20')
    parts += [
        f'[[event]]\nkind = "collapse"\nat = {rng.uniform(0, 10):.1f}\nperson = "p{i}"'
        for i in rng.sample(range(len(people)), len(people) // PEOPLE_PER_COLLAPSE)
    ]
    scene = folder / "scene.toml"
    scene.write_text("\n\n".join(parts) + "\n")
    return scene


def run_passerby(binary: Path, scene: Path, seconds: float) -> dict[str, Any]:
    out = scene.parent / "run"
    options = ["--out", str(out), "--overwrite", "--duration", str(seconds), "--threads", "1", "--record", "summary"]
    subprocess.run([str(binary), "run", str(scene), *options], check=True, stdout=subprocess.DEVNULL)
    summary: dict[str, Any] = json.loads((out / "summary.json").read_text())
    return summary


def rvo_microseconds(people: list[Person], seconds: float) -> float:
    """Only `do_step` is timed. The way to an exit never changes, so preferred velocities are set once."""
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(STEP_S)
    for person in people:
        # Neighbour range and count, horizons for people and walls, radius, top speed.
        agent = simulator.add_agent((person.x, person.y), 5.0, 10, 2.0, 2.0, 0.2, person.speed)
        x, y = DIRECTIONS[person.goal]
        simulator.set_agent_pref_velocity(agent, (x * person.speed, y * person.speed))
    steps = round(seconds / STEP_S)
    began = time.perf_counter()
    for _ in range(steps):
        simulator.do_step()
    return (time.perf_counter() - began) * 1e6 / (steps * len(people))


def compare(binary: Path, count: int, density: float, seconds: float, repeats: int, folder: Path) -> None:
    rng = random.Random(1)
    side, people = populate(count, density, rng)
    scene = write_scene(folder, side, people, rng)
    ours, theirs = [], []
    for _ in range(repeats):
        summary = run_passerby(binary, scene, seconds)
        ours.append(sum(summary["phase_s"].values()) * 1e6 / summary["person_steps"])
        theirs.append(rvo_microseconds(people, seconds))
    passerby, rvo = statistics.median(ours), statistics.median(theirs)
    print(f"{count} people at {density} /m²: Passerby {passerby:.3f} µs a person-step, RVO2 {rvo:.3f} µs")
    print(f"  {rvo / passerby:.1f}x as many person-steps a second as RVO2")
    steps = summary["person_steps"]
    print(f"  consults in {steps} person-steps:", ", ".join(f"{k} {n}" for k, n in summary["consults"].items()))
    print("  avoidance chosen:", ", ".join(f"{k} {n}" for k, n in summary["avoidance"].items()))
    print("  ns a person-step:", ", ".join(f"{k} {s * 1e9 / steps:.0f}" for k, s in summary["phase_s"].items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--people", type=int, nargs="+", default=[10_000])
    parser.add_argument("--density", type=float, nargs="+", default=[0.5, 1.5])
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each, in turn; the median is given")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the scenes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in arguments.people:
            for density in arguments.density:
                folder = (arguments.keep or Path(scratch)) / f"hall-{count}-{density}"
                folder.mkdir(parents=True, exist_ok=True)
                compare(arguments.binary, count, density, arguments.seconds, arguments.repeats, folder)


if __name__ == "__main__":
    main()
