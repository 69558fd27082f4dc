"""Compares a run's measurements with PedPy's on its export. Start it through `check-pedpy`."""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tomllib

# These are installed only to run this check.
pedpy, pandas, shapely, numpy = (importlib.import_module(name) for name in ("pedpy", "pandas", "shapely", "numpy"))

SCENE = Path("examples/bottleneck/scene.toml")
SEEDS = (1, 2, 3)
FRAMES_PER_SECOND = 10
# Positions are exported to the micrometre, and measures.csv has four decimals.
FIGURE_TOLERANCE, SERIES_TOLERANCE = 1e-5, 1e-4


def passerby(*arguments: object) -> list[str]:
    return subprocess.check_output([sys.argv[1], *map(str, arguments)], text=True).splitlines()


def export(run: Path, name: str, *options: object) -> Any:
    [trajectories, _ids] = passerby("export", run, run / name, *options)
    return pedpy.load_trajectory_from_txt(trajectory_file=Path(trajectories))


def compare(what: str, ours: Any, theirs: Any, tolerance: float = FIGURE_TOLERANCE) -> None:
    ours, theirs = numpy.asarray(ours), numpy.asarray(theirs)
    numpy.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance, err_msg=what)
    print(f"  {what}: differs by at most {numpy.nanmax(numpy.abs(ours - theirs)):.1e}")


def by_second(table: Any, column: str, rows: int) -> Any:
    """The mean of the frames in the second that ends at each row of measures.csv."""
    return table.groupby(-(-table.frame // FRAMES_PER_SECOND))[column].mean().reindex(range(rows))


def check_line(data: Any, wkt: str, figures: dict[str, float], series: Any) -> Any:
    """Returns each person's first crossing."""
    line = pedpy.MeasurementLine(shapely.from_wkt(wkt))
    counts, crossings = pedpy.compute_n_t(traj_data=data, measurement_line=line)
    times = sorted(crossings.frame / data.frame_rate)
    early, late = len(times) // 10, len(times) * 9 // 10
    theirs = [len(times), times[0], times[-1], (late - early) / (times[late] - times[early])]
    compare(
        "count, first, last and flow", [figures[key] for key in ("people", "first_s", "last_s", "flow_per_s")], theirs
    )
    so_far = numpy.interp(series.time, counts.time, counts.cumulative_pedestrians)
    compare("crossings by second", series["gate.people"], so_far, SERIES_TOLERANCE)
    return crossings.set_index("id").frame


def check_area(data: Any, wkt: str, figures: dict[str, float], series: Any) -> None:
    area = pedpy.MeasurementArea(shapely.from_wkt(wkt))
    density = pedpy.compute_classic_density(traj_data=data, measurement_area=area)
    # The run's last tick is the first with nobody in it, so PedPy has no frame for it.
    density.loc[len(density)] = [len(density), 0.0]
    ours = [figures["mean_density_per_m2"], figures["peak_density_per_m2"]]
    compare("mean and peak density", ours, [density.density.mean(), density.density.max()])
    compare(
        "density by second",
        series["queue.density_per_m2"],
        by_second(density, "density", len(series)),
        SERIES_TOLERANCE,
    )

    speeds = data.data.merge(pedpy.compute_individual_speed(traj_data=data, frame_step=1))
    speeds = speeds[shapely.within(speeds.point, area.polygon)]
    compare("mean speed", figures["mean_speed_m_per_s"], speeds.speed.mean())
    compare("speed by second", series["queue.speed_m_per_s"], by_second(speeds, "speed", len(series)), SERIES_TOLERANCE)


def check_measures(run: Path) -> None:
    scene = tomllib.loads(SCENE.read_text())
    gate, queue, _journey = scene["measure"]
    figures = json.loads((run / "summary.json").read_text())["measures"]
    data, series = export(run, "all.txt"), pandas.read_csv(run / "measures.csv")
    floor = pedpy.WalkableArea(shapely.from_wkt((SCENE.parent / scene["level"][0]["plan"]).read_text()))
    assert pedpy.is_trajectory_valid(traj_data=data, walkable_area=floor)

    crossings = check_line(data, gate["line"], figures["gate"], series)
    check_area(data, queue["area"], figures["queue"], series)
    in_street = data.data[shapely.within(data.data.point, shapely.from_wkt(scene["place"][1]["area"]))]
    took = (in_street.groupby("id").frame.min() - crossings) / data.frame_rate
    ours = [figures["way out"][key] for key in ("mean_s", "shortest_s", "longest_s")]
    compare("travel times", ours, [took.mean(), took.min(), took.max()])
    present = data.data.groupby("frame").size().reindex((series.time * data.frame_rate).round(), fill_value=0)
    compare("people present", series.present, present)


def check_selection(run: Path) -> None:
    data = export(run, "some.txt", "--from", 2, "--to", 4, "--fps", 25, "--person", "visitors-7")
    ids = pandas.read_csv(run / "some.ids.csv")
    assert (data.frame_rate, data.frame_range, list(ids.person)) == (25, (50, 100), ["visitors-7"])
    assert set(data.data.id) == set(ids.id)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for seed in SEEDS:
            print(f"{SCENE}, seed {seed}")
            run = Path(folder) / str(seed)
            passerby("run", SCENE, "--seed", seed, "--out", run)
            check_measures(run)
            check_selection(run)
    print("PedPy agrees.")


if __name__ == "__main__":
    main()
