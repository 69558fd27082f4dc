"""How well generated people move, from an export and the tables of its run."""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from glb import Array, Body

SIDES = ("Left", "Right")
# Metres: a toe this near to its floor counts as on it. Metres a second: slower than this is not walking.
ON_FLOOR = 0.025
WALKING = 0.5
# The speed at which cadence is compared, and how far from it a stride may be.
USUAL_SPEED, NEAR_USUAL = 1.34, 0.04
# Radians that an arm is out from hanging at rest.
SPREAD = 0.6


def trajectories(run: Path) -> dict[str, Array]:
    """Rows of time, x, y and z for each person."""
    table = pq.read_table(run / "trajectories.parquet", columns=["person", "time", "x", "y", "z"])
    rows = np.stack([table[column].to_numpy() for column in ("time", "x", "y", "z")], axis=1)
    people = table["person"].combine_chunks().dictionary_encode()
    numbers = people.indices.to_numpy()
    return {name: rows[numbers == number] for number, name in enumerate(people.dictionary.to_pylist())}


def path_of(body: Body, trajectory: Array) -> Array:
    return np.stack([np.interp(body.times, trajectory[:, 0], trajectory[:, axis]) for axis in (1, 2, 3)], axis=1)


def speeds(points: Array, times: Array) -> Array:
    """From each frame to the next."""
    return np.asarray(np.linalg.norm(np.diff(points, axis=0), axis=1) / np.diff(times))


def toe_speeds(body: Body, path: Array) -> Array:
    walking = speeds(path[:, :2], body.times) > WALKING
    toes = [body.at[f"{side}Toes"] for side in SIDES]
    return np.concatenate([speeds(toe, body.times)[walking & ((toe - path)[:-1, 2] < ON_FLOOR)] for toe in toes])


def cadences(body: Body, path: Array) -> list[float]:
    """Steps a minute in each stride that is at the usual speed throughout, by when the ankles pass each other."""
    onward = np.gradient(path[:, :2], axis=0)
    lead = np.einsum("fi,fi->f", (body.at["LeftFoot"] - body.at["RightFoot"])[:, :2], onward)
    frames = np.flatnonzero((lead[:-1] < 0) & (lead[1:] >= 0))
    passings = body.times[frames] + np.diff(body.times)[frames] * lead[frames] / (lead[frames] - lead[frames + 1])
    speed = speeds(path[:, :2], body.times)
    strides = zip(frames, frames[1:], np.diff(passings), strict=False)
    return [
        120 / seconds for start, end, seconds in strides if np.all(abs(speed[start:end] - USUAL_SPEED) < NEAR_USUAL)
    ]


def least_bend(body: Body) -> float:
    """Degrees, over knees and elbows. Below 0 is backwards."""
    bends = []
    for side, sign in zip(SIDES, (1, -1), strict=True):
        # The hinge in the upper bone's own frame: a knee takes the foot back, and an elbow brings the hand forward.
        limbs = [("Leg", "Foot", [1.0, 0.0, 0.0]), ("Arm", "Hand", [-np.cos(SPREAD), -sign * np.sin(SPREAD), 0.0])]
        for limb, end, hinge in limbs:
            top, middle, tip = (body.at[side + joint] for joint in (f"Upper{limb}", f"Lower{limb}", end))
            across = np.einsum(
                "fi,fi->f", np.cross(middle - top, tip - middle), body.turns[f"{side}Upper{limb}"] @ hinge
            )
            bends.append(np.arctan2(across, np.einsum("fi,fi->f", middle - top, tip - middle)).min())
    return float(np.degrees(min(bends)))


def worst_jump(body: Body) -> tuple[float, str]:
    """The most metres by which a joint's move in one frame exceeds its moves in both the frame before and the next.

    Quick motion builds up over frames, and scores little. A jump scores its own size.
    """
    worst = (0.0, "")
    for joint, points in body.at.items():
        moves = np.linalg.norm(np.diff(points, axis=0), axis=1)
        excess = moves[1:-1] - np.maximum(moves[:-2], moves[2:])
        if len(excess):
            worst = max(
                worst, (float(excess.max()), f"{body.name}'s {joint} at {body.times[excess.argmax() + 1]:.2f} s")
            )
    return worst


def busiest(run: Path, bodies: list[Body], count: int) -> list[str]:
    """Those with the most changes in what they show, and those whose motion is the most abrupt."""
    table = pq.read_table(run / "bodies.parquet", columns=["person", "time"]).to_pylist()
    changes = Counter(row["person"] for row in table if row["time"] > bodies[0].times[0])
    by_changes, by_jump = sorted(bodies, key=lambda body: changes[body.name]), sorted(bodies, key=worst_jump)
    return sorted({body.name for body in by_changes[-count // 2 :] + by_jump[-count // 2 :]})


def reach_errors(run: Path, bodies: list[Body]) -> list[float]:
    """Metres from the nearer grip to the grasp site, at the end of each reach that was completed.

    The table has the height of a site as the object's kind gives it, so things that stand on furniture are left out.
    """
    objects = pq.read_table(run / "objects.parquet").to_pylist()
    tables = [(row["x"], row["y"]) for row in objects if row["kind"] == "table"]
    rows, errors = pq.read_table(run / "bodies.parquet").to_pylist(), []
    for body in bodies:
        own = [row for row in rows if row["person"] == body.name]
        for row, after in zip(own, own[1:], strict=False):
            is_done = row["gesture"] == "reach" and after["time"] > row["ends"] and row["target_x"] is not None
            if is_done and body.times[0] <= row["ends"] <= body.times[-1]:
                site = np.array([row["target_x"], row["target_y"], row["target_z"]])
                if all(np.linalg.norm(site[:2] - table) > 0.7 for table in tables):
                    frame = np.abs(body.times - row["ends"]).argmin()
                    errors.append(min(float(np.linalg.norm(body.at[f"{side}Grip"][frame] - site)) for side in SIDES))
    return errors
