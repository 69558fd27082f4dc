"""What a simulation gives and takes, beyond plain numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

JOINTS, EXPRESSIONS = _native.names_in_poses()


@dataclass(frozen=True)
class People:
    """A row for each person present, in order of their number. The arrays are copies."""

    person: NDArray[np.uint32]
    position: NDArray[np.float64]
    velocity: NDArray[np.float32]
    facing: NDArray[np.float32]
    """Unit vectors, as is `gaze`."""
    gaze: NDArray[np.float32]
    level: NDArray[np.uint16]
    posture: NDArray[np.uint32]
    """For `Simulation.word`, as are `gesture` and `activity`."""
    gesture: NDArray[np.uint32]
    activity: NDArray[np.uint32]


@dataclass(frozen=True)
class Wishes:
    """Where minds want their bodies to go, in the rows of `People`."""

    target: NDArray[np.float64]
    """Their own position if they mean to stay."""
    speed: NDArray[np.float32]
    velocity: NDArray[np.float32]
    """The step that the engine would take for them, round walls and people."""


@dataclass(frozen=True)
class Poses:
    """A row for each person, and in `joints` and `turns` a column for each of `JOINTS`."""

    person: NDArray[np.uint32]
    joints: NDArray[np.float64]
    """Their positions."""
    turns: NDArray[np.float32]
    """From the parent, as x, y, z and w; for the hips, from the world."""
    curls: NDArray[np.float32]
    """For the left hand and the right: the thumb, the index finger and the others, from 0 to 1."""
    face: NDArray[np.float32]
    """From 0 to 1, for each of `EXPRESSIONS`."""


@dataclass(frozen=True)
class Skeleton:
    """With no joint turned, a body stands facing +x with its limbs hanging straight down."""

    parents: NDArray[np.int64]
    offsets: NDArray[np.float32]
    height: float


@dataclass(frozen=True)
class Happening:
    kind: str
    """Such as "entered", "said", "decided" or "acted"."""
    time: float
    person: int
    subject: str
    detail: str
    other: int | None
    text: str
    """All of it, as a sentence."""


@dataclass(frozen=True)
class Contact:
    """A driven body and someone else have begun to touch, closing at `speed`."""

    driven: int
    other: int
    position: list[float]
    speed: float


@dataclass(frozen=True)
class Mesh:
    """Navigation triangles, seen from above. The floor reaches `agent_radius` beyond them."""

    vertices: ArrayLike
    """x and y in each row."""
    triangles: ArrayLike
    """Three vertices in each row."""
    agent_radius: float = 0


def array(given: ArrayLike, name: str, kind: str, columns: int | None = None) -> Any:
    """Contiguous, of the NumPy type `kind`, and flat or with so many columns."""
    import numpy as np

    found, row = np.asarray(given), () if columns is None else (columns,)
    if found.size == 0:
        return np.empty((0, *row), kind)
    if found.ndim == 0 or found.shape[1:] != row:
        raise InputError(f"`{name}` must have {columns or 1} for each row, but its shape is {found.shape}")
    converted = np.ascontiguousarray(found, kind)
    if converted.dtype.kind == "u" and (converted != found).any():
        raise InputError(f"`{name}` must hold whole numbers from 0 up")
    return converted


def point(given: ArrayLike) -> tuple[float, float, float | None]:
    metres = array(given, "position", "float64").tolist()
    if len(metres) not in (2, 3):
        raise InputError(f"a position is x, y and perhaps z, not {given!r}")
    return metres[0], metres[1], metres[2] if len(metres) == 3 else None
