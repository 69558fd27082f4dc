"""Every speed target, beside RVO2 and JuPedSim in the same run. The table goes to standard output, as Markdown."""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import peers
import scenes
from ours import TICKS_A_SECOND, Pace, Passerby

SECONDS = 30
STATION_TENFOLD = ("crowd.commuters.count=4500", "crowd.departing.count=3000", "crowd.arriving.count=2000")
EMERGENCY_AT = 5


@dataclass(frozen=True)
class Effort:
    """Runs of each small case, of which the median counts, and the simulated seconds of the slow ones."""

    repeats: int
    large_rvo_s: float
    jps_s: float
    million_s: float
    studio_s: float


FULL = Effort(repeats=3, large_rvo_s=SECONDS, jps_s=5, million_s=SECONDS, studio_s=3600)
QUICK = Effort(repeats=1, large_rvo_s=5, jps_s=1, million_s=5, studio_s=300)


@dataclass(frozen=True)
class Bench:
    ours: Passerby
    effort: Effort
    scenes: Path
    plans: Path | None


def row(work: str, measured: str, figure: float, unit: str, *, least: float = 0, most: float = 0) -> str:
    """The target is `least` or `most`."""
    target = f"at least {least:,g}{unit}" if least else f"at most {most:,g}{unit}"
    is_met = figure >= least if least else figure <= most
    shown = f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
    return f"| {work} | {measured} | {shown}{unit} | {target} | {'yes' if is_met else '**no**'} |"


def step(cost: float) -> str:
    """A cost for a person and second, as that of a person-step."""
    return f"{cost * 1e6 / TICKS_A_SECOND:.2f} µs"


def median_pace(bench: Bench, repeats: int, scene: Path | str, seconds: float, settings: tuple[str, ...] = ()) -> Pace:
    return sorted((bench.ours.pace(scene, seconds, 1, settings) for _ in range(repeats)), key=Pace.cost)[repeats // 2]


@cache
def hall_scene(bench: Bench, count: int, density: float) -> Path:
    return scenes.write(scenes.hall(count, density), bench.scenes / f"hall-{count}-{density}")


@cache
def hall_pace(bench: Bench, count: int, density: float) -> Pace:
    repeats = 3 if count <= 10_000 else 1
    return median_pace(bench, repeats, hall_scene(bench, count, density), SECONDS)


def beside_the_hall(bench: Bench, work: str, pace: Pace) -> str:
    hall = hall_pace(bench, 10_000, 0.5).cost()
    return row(f"{work}, over the hall", f"{step(pace.cost())} and {step(hall)}", pace.cost() / hall, "x", most=2)


def halls(bench: Bench) -> Iterator[str]:
    for count, density in [(10_000, 0.5), (10_000, 1.5), (100_000, 0.5), (100_000, 1.5)]:
        crowd, effort, work = scenes.hall(count, density), bench.effort, f"hall, {count:,} at {density}/m²"
        ours = hall_pace(bench, count, density).cost()
        repeats, seconds = (effort.repeats, SECONDS) if count <= 10_000 else (1, effort.large_rvo_s)
        rvo = statistics.median(peers.rvo(crowd, seconds) for _ in range(repeats))
        yield row(f"{work}: RVO2 over Passerby", f"{step(rvo)} and {step(ours)}", rvo / ours, "x", least=5)
        jps = peers.jps(crowd, effort.jps_s * 10_000 / count)
        yield row(f"{work}: JuPedSim over Passerby", f"{step(jps)} and {step(ours)}", jps / ours, "x", least=35)


def shinjuku(bench: Bench) -> Iterator[str]:
    if bench.plans is None:
        yield "| Shinjuku concourse | not run: no `--plans` | | | |"
        return
    for count in [1000, 20_000]:
        crowd, work = scenes.concourse(count, bench.plans), f"Shinjuku concourse, {count:,}"
        scene = scenes.write(crowd, bench.scenes / f"concourse-{count}")
        pace = median_pace(bench, bench.effort.repeats, scene, SECONDS)
        yield beside_the_hall(bench, work, pace)
        if count == 1000:
            jps, ours = peers.jps(crowd, bench.effort.jps_s / 4), pace.cost()
            yield row(f"{work}: JuPedSim over Passerby", f"{step(jps)} and {step(ours)}", jps / ours, "x", least=1000)


def station(bench: Bench) -> Iterator[str]:
    pace = median_pace(bench, bench.effort.repeats, "station", 120, STATION_TENFOLD)
    yield beside_the_hall(bench, "station with ten times its people", pace)

    settings = ("crowd.commuters.count=2100", f"event.faint.at={EMERGENCY_AT}")
    paces = [bench.ours.pace("station", EMERGENCY_AT + SECONDS, 1, settings) for _ in range(5)]
    # Every run does the same work, so a tick's median over them leaves out the machine's own hiccups.
    ticks_s = [statistics.median(tick) for tick in zip(*(pace.ticks_s for pace in paces), strict=True)]
    ticks, present = (values[EMERGENCY_AT * TICKS_A_SECOND :] for values in (ticks_s, paces[0].present))
    slow, median = statistics.quantiles(ticks, n=100)[-1], statistics.median(ticks)
    work = f"station, {statistics.mean(present):,.0f} in an emergency: slowest tick in 100 over the median"
    yield row(work, f"{slow * 1e3:.2f} and {median * 1e3:.2f} ms", slow / median, "x", most=2)

    first = statistics.median(bench.ours.run("station", 0.1, "--record", "summary")[0] for _ in range(5))
    yield row("`run station` for one tick", "the whole command", first * 1e3, " ms", most=200)


def threads(bench: Bench) -> Iterator[str]:
    one = hall_pace(bench, 100_000, 0.5).cost()
    two = bench.ours.pace(hall_scene(bench, 100_000, 0.5), SECONDS, 2).cost()
    yield row("hall, 100,000: one thread over two", f"{step(one)} and {step(two)}", one / two, "x", least=1.8)
    clock = sum(bench.ours.pace(hall_scene(bench, 250_000, 0.5), SECONDS, 2).ticks_s)
    work = "hall, 250,000 on two threads: simulated time over the clock's"
    yield row(work, f"{SECONDS} and {clock:.1f} s", SECONDS / clock, "x", least=1)


def million(bench: Bench) -> Iterator[str]:
    count, seconds = 1_000_000, bench.effort.million_s
    pace, tenth = bench.ours.pace(hall_scene(bench, count, 0.5), seconds), hall_pace(bench, 100_000, 0.5).cost(seconds)
    measured = f"{step(pace.cost())} and {step(tenth)}, in the first {seconds} s"
    yield row("hall, 1,000,000 over 100,000", measured, pace.cost() / tenth, "x", most=1.5)
    if pace.peak_bytes:
        yield row("hall, 1,000,000: memory a person", "at its peak", pace.peak_bytes / count, " B", most=1000)
    yield row("hall, 1,000,000: loading", "from a CSV file", pace.load_s, " s", most=10)


def recording(bench: Bench) -> Iterator[str]:
    scene = hall_scene(bench, 10_000, 0.5)
    repeats = range(bench.effort.repeats)
    bare, full = (
        statistics.median(bench.ours.run(scene, SECONDS, "--threads", "1", "--record", what)[0] for _ in repeats)
        for what in ["summary", "all"]
    )
    yield row("hall, 10,000: recording all over none", f"{full:.2f} and {bare:.2f} s", full / bare, "x", most=1.5)
    phases = bench.ours.last_summary()["phase_s"]
    ticks, rest = sum(phases.values()), sum(phases.values()) - phases["record"]
    yield row("the same, in the ticks alone", f"{ticks:.2f} and {rest:.2f} s", ticks / rest, "x", most=1.5)
    scene = scenes.write_rounds(1000, 1200, bench.scenes / "rounds-1000")
    short, long = (bench.ours.run(scene, seconds)[1] for seconds in [300, 1200])
    if short:
        work = "recording 1,000: memory for 20 minutes over 5"
        yield row(work, f"{long / 1e6:.0f} and {short / 1e6:.0f} MB", long / short, "x", most=1.1)


def looking_back(bench: Bench) -> Iterator[str]:
    yield row("`why`, an hour of 5,000", "a made-up run", bench.ours.why(5000, 3600) * 1e3, " ms", most=1000)
    seconds = bench.effort.studio_s
    seeks = bench.ours.seeks(scenes.write_rounds(5000, seconds + 1, bench.scenes / "rounds-5000"), seconds)
    work, measured = f"seeking in the studio, {seconds / 60:g} minutes of 5,000", f"the median of {len(seeks)}"
    yield row(work, measured, statistics.median(seeks) * 1e3, " ms", most=200)


PARTS: list[Callable[[Bench], Iterator[str]]] = [halls, shinjuku, station, threads, million, recording, looking_back]


def main() -> None:
    names, conformance = [part.__name__ for part in PARTS], os.environ.get("PASSERBY_CONFORMANCE")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--binaries", type=Path, required=True, help="a folder with passerby, examples/pace and examples/synthetic"
    )
    parser.add_argument("--quick", action="store_true", help="fewer repeats, and shorter runs of the slowest cases")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the scenes")
    parser.add_argument(
        "--plans",
        type=Path,
        default=conformance and Path(conformance) / "walking/plans",
        help="the folder with Shinjuku's plan (default: $PASSERBY_CONFORMANCE/walking/plans)",
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = Passerby(given.binaries, Path(folder))
        bench = Bench(ours, QUICK if given.quick else FULL, given.keep or Path(folder), given.plans or None)
        print("| work | measured | result | target | met |\n| --- | --- | --- | --- | --- |", flush=True)
        for part in PARTS:
            for line in part(bench) if part.__name__ in given.only else []:
                print(line, flush=True)


if __name__ == "__main__":
    main()
