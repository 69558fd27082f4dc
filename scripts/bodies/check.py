"""Usage: check.py PASSERBY FOLDER [validate|measure|blender]...  Run it through scripts/check-bodies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import measure
import numpy as np
from glb import Export

PROGRAM, FOLDER = sys.argv[1], Path(sys.argv[2])
SCENES = {"station": "station", "bodies": "examples/bodies", "door": "examples/door"}
# The station from before its collapse until after people have gathered.
STATION = ["--from", "35", "--to", "65"]
failures: list[str] = []


def passerby(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=True)


def export(run: str, name: str, *options: str | Path) -> Path:
    passerby("export", FOLDER / run, FOLDER / name, *options)
    return FOLDER / name


def expect(holds: bool | np.bool_, finding: str) -> None:
    print(f"{'ok  ' if holds else 'FAIL'}  {finding}", flush=True)
    if not holds:
        failures.append(finding)


def validate(files: dict[str, Path]) -> None:
    paths = list(files.values())
    samples = Path(os.environ.get("PASSERBY_CONFORMANCE", "/nonexistent")) / "bodies"
    if not samples.is_dir():
        print("skipped: other people's characters, since PASSERBY_CONFORMANCE is not set")
    for sample in sorted(path for path in samples.rglob("*") if path.suffix in (".glb", ".gltf", ".vrm")):
        try:
            paths.append(export("bodies", f"as-{sample.stem}.glb", "--character", sample, "--to", "10"))
        except subprocess.CalledProcessError as refusal:
            expect(refusal.returncode == 2, f"refused: {refusal.stderr.splitlines()[0]}")
    for path in paths:
        result = subprocess.run(["node", Path(__file__).with_name("validate.js"), path], capture_output=True, text=True)
        expect(result.returncode == 0, f"{path.name}: {(result.stdout + result.stderr).strip()}")


def measure_all(files: dict[str, Path]) -> None:
    reaches = []
    for run, file in files.items():
        bodies, trajectories = Export(file).bodies(), measure.trajectories(FOLDER / run)
        bodies = [body for body in bodies if len(body.times) > 3]
        bend, (excess, _) = min(map(measure.least_bend, bodies)), max(map(measure.worst_jump, bodies))
        expect(bend >= 0, f"{run}: the least bend of a knee or an elbow, among {len(bodies)} people, is {bend:.1f}°")
        # A jump is as large at any rate, while quick motion shrinks. Those who change the most are looked at closely.
        busiest = [option for name in measure.busiest(FOLDER / run, bodies, 60) for option in ("--person", name)]
        fine = export(
            run, "fine.glb", "--fps", "240", "--detail", "low", *busiest, *(STATION if run == "station" else [])
        )
        jump, where = max(map(measure.worst_jump, Export(fine).bodies()))
        expect(
            jump < 0.01, f"{run}: the worst jump is {100 * jump:.2f} cm, of {where}; at 30 fps, {100 * excess:.1f} cm"
        )
        reaches += measure.reach_errors(FOLDER / run, bodies)
        if run != "station":
            continue
        pairs = [(body, measure.path_of(body, trajectories[body.name])) for body in bodies]
        toes = 100 * np.concatenate([measure.toe_speeds(*pair) for pair in pairs])
        median, most = np.percentile(toes, [50, 80])
        expect(median <= 2, f"a toe on the floor moves at {median:.2f} cm/s in the median, and 80% at under {most:.2f}")
        cadences = np.concatenate([measure.cadences(*pair) for pair in pairs])
        low, median, high = np.percentile(cadences, [5, 50, 95])
        finding = (
            f"cadence at 1.34 m/s is {median:.1f}, and from {low:.1f} to {high:.1f} in 90% of {len(cadences)} strides"
        )
        expect(low >= 105 and high <= 120, finding)
        off = 100 * np.concatenate([np.linalg.norm((body.at["Hips"] - path)[:, :2], axis=1) for body, path in pairs])
        median, most = np.percentile(off, [50, 95])
        expect(median < 5, f"hips are {median:.1f} cm from the trajectory in the median, and 95% within {most:.1f} cm")
    expect(max(reaches) <= 0.02, f"{len(reaches)} reaches end within {100 * max(reaches):.2f} cm")


def try_in_blender(files: dict[str, Path]) -> None:
    import blender

    event = json.loads((FOLDER / "station/summary.json").read_text())["events"][0]
    trajectories, spot = (
        measure.trajectories(FOLDER / "station"),
        np.array([event["where"]["x"], event["where"]["y"], 0.6]),
    )
    # The 20 s up to when most people are gathered.
    times = np.concatenate(
        [rows[np.linalg.norm(rows[:, 1:3] - spot[:2], axis=1) < 3, 0] for rows in trajectories.values()]
    )
    end = max(20, int(np.bincount(times.astype(int)).argmax()))
    start = end - 20
    near = [
        name
        for name, rows in trajectories.items()
        if np.any((abs(rows[:, 0] - end) < 0.05) & (np.linalg.norm(rows[:, 1:3] - spot[:2], axis=1) < 9))
    ]
    people = [option for name in near for option in ("--person", name)]
    blender.load(export("station", "emergency.glb", "--from", str(start), "--to", str(end), *people))
    errors = [
        np.linalg.norm(hips[0, :2] - trajectories[name][abs(trajectories[name][:, 0] - start - seconds).argmin(), 1:3])
        for seconds in range(0, 21, 4)
        for name, hips in blender.joints(["Hips"], seconds).items()
    ]
    finding = f"in Blender, the hips of {len(near)} people are within {100 * max(errors):.1f} cm of their trajectories"
    expect(len(errors) >= len(near) and max(errors) < 0.15, finding)
    spread = blender.render(FOLDER / "emergency.png", spot, 20, 10)
    expect(spread > 0.05, f"Blender rendered {FOLDER / 'emergency.png'}")

    names = ["Hips", "Head", "LeftHand", "RightHand", "LeftToes", "RightToes"]
    ana = next(body for body in Export(files["bodies"]).bodies() if body.name == "ana")
    blender.load(export("bodies", "ana.bvh", "--person", "ana"))
    apart = max(
        np.abs(blender.joints(names, (frame + 1) / 30)["ana"] - [ana.at[name][frame] for name in names]).max()
        for frame in range(0, len(ana.times), 25)
    )
    expect(apart < 0.002, f"in Blender, a .bvh has its joints within {1000 * apart:.2f} mm of those of the .glb")


def main() -> None:
    checks = {"validate": validate, "measure": measure_all, "blender": try_in_blender}
    for run, scene in SCENES.items():
        passerby(
            "run", scene, "--out", FOLDER / run, "--overwrite", *(["--duration", "130"] if run == "station" else [])
        )
    files = {run: export(run, f"{run}.glb", *(STATION if run == "station" else [])) for run in SCENES}
    for name in sys.argv[3:] or checks:
        checks[name](files)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
