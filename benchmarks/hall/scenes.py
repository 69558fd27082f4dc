"""The crowds that Passerby and its peers are all given."""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import shapely
import tomllib

MARGIN_M = 5.0
EXIT_DEPTH_M = 1.0
JITTER_M = 0.15
PEOPLE_PER_COLLAPSE = 2000
DIRECTIONS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}
# Starts in the concourse are drawn from a grid of this pitch, this far from its walls. JuPedSim refuses less room.
PITCH_M = 0.8
FROM_WALLS_M = 0.45
CONCOURSE = Path(__file__).parents[2] / "examples/plans/shinjuku_B1_concourse.toml"


@dataclass(frozen=True, slots=True)
class Person:
    x: float
    y: float
    goal: str
    speed: float


@dataclass(frozen=True)
class Crowd:
    """Areas are WKT."""

    floor: str
    exits: dict[str, str]
    people: list[Person]


def rectangle(x0: float, y0: float, x1: float, y1: float) -> str:
    return f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


def person_near(x: float, y: float, goals: list[str], rng: random.Random) -> Person:
    x, y = x + rng.uniform(-JITTER_M, JITTER_M), y + rng.uniform(-JITTER_M, JITTER_M)
    return Person(x, y, rng.choice(goals), min(2.12, max(0.56, rng.gauss(1.34, 0.26))))


def hall(count: int, density: float) -> Crowd:
    """A square, with people on a jittered grid and an exit along each side."""
    rng, inner, across = random.Random(1), math.sqrt(count / density), math.ceil(math.sqrt(count))
    side, goals = inner + 2 * MARGIN_M, list(DIRECTIONS)
    middles = [MARGIN_M + (cell + 0.5) * inner / across for cell in range(across)]
    exits = {
        "east": rectangle(side - EXIT_DEPTH_M, 0, side, side),
        "north": rectangle(0, side - EXIT_DEPTH_M, side, side),
        "west": rectangle(0, 0, EXIT_DEPTH_M, side),
        "south": rectangle(0, 0, side, EXIT_DEPTH_M),
    }
    people = [person_near(middles[i % across], middles[i // across], goals, rng) for i in range(count)]
    return Crowd(rectangle(0, 0, side, side), exits, people)


def concourse(count: int, plans: Path) -> Crowd:
    """Shinjuku's level B1, with people all over it who each head for one of its three ends."""
    rng, example = random.Random(1), tomllib.loads(CONCOURSE.read_text())
    floor = (plans / example["level"][0]["plan"]).read_text()
    exits = {place["name"]: place["area"] for place in example["place"]}
    roomy = max(shapely.get_parts(shapely.from_wkt(floor).buffer(-FROM_WALLS_M)), key=lambda part: part.area)
    roomy = roomy.difference(shapely.union_all(shapely.from_wkt(list(exits.values()))).buffer(FROM_WALLS_M))
    shapely.prepare(roomy)
    x0, y0, x1, y1 = roomy.bounds
    columns, rows = range(int((x1 - x0) / PITCH_M)), range(int((y1 - y0) / PITCH_M))
    grid = [(x0 + column * PITCH_M, y0 + row * PITCH_M) for column in columns for row in rows]
    starts = [point for point, inside in zip(grid, shapely.contains_xy(roomy, grid), strict=True) if inside]
    return Crowd(floor, exits, [person_near(x, y, list(exits), rng) for x, y in rng.sample(starts, count)])


def write(crowd: Crowd, folder: Path) -> Path:
    """As a scene in which everyone has the whole default mind and 20 acquaintances, and a few collapse."""
    rng, count = random.Random(2), len(crowd.people)
    rows = [f"p{i},{p.x:.3f},{p.y:.3f},{p.goal},{p.speed:.3f}" for i, p in enumerate(crowd.people)]
    parts = [f'[[place]]\nname = "{name}"\nkind = "exit"\narea = "{area}"' for name, area in crowd.exits.items()]
    parts.append('[[crowd]]\nname = "crowd"\npeople = "people.csv"\nacquaintances = 20')
    parts += [
        f'[[event]]\nkind = "collapse"\nat = {rng.uniform(0, 10):.1f}\nperson = "p{i}"'
        for i in rng.sample(range(count), math.ceil(count / PEOPLE_PER_COLLAPSE))
    ]
    scene = write_scene(folder, crowd.floor, parts)
    (folder / "people.csv").write_text("\n".join(["id,x,y,goal,speed", *rows]))
    return scene


def write_rounds(count: int, seconds: float, folder: Path) -> Path:
    """A hall that never empties: its people go round its quarters, at 0.25 to a square metre."""
    half = math.sqrt(count)
    corners = [(0.0, 0.0), (half, 0.0), (half, half), (0.0, half)]
    quarters = [rectangle(x + MARGIN_M, y + MARGIN_M, x + half - MARGIN_M, y + half - MARGIN_M) for x, y in corners]
    parts = [f'[[place]]\nname = "q{i}"\narea = "{area}"' for i, area in enumerate(quarters)]
    for first in range(4):
        stops = ", ".join(f'"q{(first + i) % 4}"' for i in range(1, 5))
        crowd = f'name = "c{first}"\ncount = {count // 4}\nfrom = "q{first}"\nround = [{stops}]\nacquaintances = 20'
        parts.append(f"[[crowd]]\n{crowd}")
    return write_scene(folder, rectangle(0, 0, 2 * half, 2 * half), parts, seconds)


def write_scene(folder: Path, floor: str, parts: list[str], seconds: float = 300) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "floor.wkt").write_text(floor)
    head = [f"format = 1\nduration = {seconds}", '[[level]]\nname = "floor"\nplan = "floor.wkt"']
    scene = folder / "scene.toml"
    scene.write_text("\n\n".join(head + parts) + "\n")
    return scene
