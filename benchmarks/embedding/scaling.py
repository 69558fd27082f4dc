"""Each feature through the command line or Python, on an input and on ten times as much. Start it through `run`."""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import passerby
import scenes

PROGRAM = Path(sys.argv[1]).absolute() / "release/passerby"

# What is done, how much of it, and the doing. What comes before it is yielded is not timed.
Work = Iterator[tuple[str, str, Callable[[], object]]]


def command(arguments: str) -> Callable[[], object]:
    return lambda: subprocess.run([PROGRAM, *arguments.split()], check=True, capture_output=True)


def plans(scale: int) -> Work:
    across = round(math.sqrt(1000 * scale))
    corners = [(1 + 3 * x, 1 + 3 * y, 1) for x in range(across) for y in range(across)]
    rings = [[[x, y], [x + d, y], [x + d, y + d], [x, y + d], [x, y]] for x, y, d in [(0, 0, 3 * across), *corners]]
    paths = " ".join("M " + " L ".join(f"{x} {y}" for x, y in ring[:-1]) + " Z" for ring in rings)
    vertices = ["".join(f"10\n{x}\n20\n{y}\n" for x, y in ring[:-1]) for ring in rings]
    entities = "".join(
        f"0\nLWPOLYLINE\n8\n{'OBSTACLES' if at else 'FLOOR'}\n90\n4\n70\n1\n{it}" for at, it in enumerate(vertices)
    )
    files = {
        "wkt": "POLYGON (" + ", ".join("(" + ", ".join(f"{x} {y}" for x, y in ring) + ")" for ring in rings) + ")",
        "geojson": json.dumps({"type": "Polygon", "coordinates": rings}),
        "svg": f'<svg xmlns="http://www.w3.org/2000/svg"><path id="floor" d="{paths}"/></svg>',
        "dxf": f"0\nSECTION\n2\nENTITIES\n{entities}0\nENDSEC\n0\nEOF\n",
    }
    for ending, text in files.items():
        Path(f"plan.{ending}").write_text(text)
        units = {"wkt": "", "svg": ", scale = 1"}.get(ending, ", units = 'm'")
        Path("plan.toml").write_text(f"level = [{{ name = 'l', plan = 'plan.{ending}'{units} }}]")
        yield f"`check` a .{ending} plan", f"{across**2:,} pillars", command("check plan.toml")


def runs(scale: int) -> Work:
    scene, size = scenes.write(scenes.hall(500 * scale, 0.5), Path("hall")), f"{500 * scale:,} people for 10 s"
    yield "`run`", size, command(f"run {scene} --duration 10 --out run")
    for ending in ["csv", "txt", "html"]:
        yield f"`export` .{ending}", size, command(f"export run out.{ending}")
    yield "`why`", size, command("why run p7")
    yield "Python: `trajectories`", size, passerby.Run("run").trajectories
    yield "`resume` for 1 s", size, command("resume run --duration 11")
    few = scenes.write(scenes.hall(20 * scale, 0.1), Path("few"))
    command(f"run {few} --duration 10 --out few/run")()
    for ending in ["glb", "bvh"]:
        yield f"`export` .{ending}", f"{20 * scale} people for 10 s", command(f"export few/run few/out.{ending}")
    small = scenes.write(scenes.hall(200, 0.5), Path("small"))
    yield "`sweep`", f"{10 * scale} runs", command(f"sweep {small} --out sweep --seeds {10 * scale}")


def networks(scale: int) -> Work:
    count, draw, network = 50_000 * scale, random.Random(1), passerby.Network("seriousness")
    cases = {node: draw.choices(network.states(node), k=count) for node in ["age", "gender", "serious"]}
    Path("cases.csv").write_text("\n".join(map(",".join, [tuple(cases), *zip(*cases.values(), strict=True)])))
    yield "`net batch`", f"{count:,} cases", command("net batch seriousness cases.csv")
    yield "`net learn`", f"{count:,} cases", command("net learn seriousness cases.csv --out learnt.toml")
    yield "Python: `batch`", f"{count:,} cases", lambda: network.batch(cases)
    yield "Python: `learn`", f"{count:,} cases", lambda: network.learn(cases)


def hosting(scale: int) -> Work:
    count, few = 10_000 * scale, 100 * scale
    hall, size = passerby.Simulation(scenes.write(scenes.hall(count, 0.5), Path("big"))), f"{count:,} people"
    hall.step(20)
    yield "Python: `save`", size, lambda: hall.save("saved")
    yield "Python: `load`", size, lambda: passerby.Simulation.load("saved")
    people = hall.people()
    hall.set_minds_only()
    instructions = [f"p{number}, wave" for number in range(few)]
    yield "Python: `place`", size, lambda: hall.place(people.person, people.position)
    yield "Python: `add_person`", f"{count // 10:,} to {size}", lambda: [hall.add_person() for _ in range(count // 10)]
    yield "Python: `instruct`", f"{few:,} to {size}", lambda: list(map(hall.instruct, instructions))
    yield "Python: the first `poses`", f"{few:,} people", lambda: hall.poses(np.arange(few))
    yield "Python: later `poses`", f"{few:,} people", lambda: hall.poses(np.arange(few))


def measure(scale: int) -> list[tuple[str, str, float]]:
    def timed(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        parts = (plans, runs, networks, hosting)
        return [(name, size, timed(work)) for part in parts for name, size, work in part(scale)]


if __name__ == "__main__":
    import pandas  # noqa: F401, so that the first to use it does not pay for loading it

    print("| work | input | ms | with ten times the input | ratio |\n| --- | --- | --- | --- | --- |")
    for (name, size, small), (_, _, large) in zip(measure(1), measure(10), strict=True):
        print(f"| {name} | {size} | {small * 1e3:,.1f} | {large * 1e3:,.0f} | {large / small:.1f} |")
