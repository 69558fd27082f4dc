"""A scene that the caller steps, reads and changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native
from ._arguments import StrPath, to_json
from ._columns import Contact, Happening, Mesh, People, Poses, Skeleton, Wishes, array, point
from ._native import InputError
from ._run import Story

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Person = str | SupportsIndex
MOST_PEOPLE = 2**32


class Simulation:
    """A running scene: a file, a shipped name, or the TOML in `text`.

    `files` supplies files that the scene names, a `.wkt` plan perhaps as a `Mesh`. A person is given by name or by
    number. A position's height picks the floor; it may be left out for someone who is driven on, and where there is
    one level. A change shows after the next step, and a refused one changes nothing.
    """

    def __init__(
        self,
        scene: StrPath = ".",
        *,
        text: str | None = None,
        files: Mapping[str, str | Mesh] | None = None,
        seed: int | None = None,
        set: Mapping[str, Any] | None = None,
        threads: int = 0,
        explains: bool = True,
    ) -> None:
        texts = [(path, file) for path, file in (files or {}).items() if not isinstance(file, Mesh)]
        meshes = [
            (
                path,
                array(it.vertices, "vertices", "float64", 2),
                array(it.triangles, "triangles", "uint32", 3),
                it.agent_radius,
            )
            for path, it in (files or {}).items()
            if isinstance(it, Mesh)
        ]
        self._settings = (threads, explains)
        self._it = _native.Simulation.start((scene, text), seed, to_json(set or {}), texts, meshes, self._settings)

    @classmethod
    def load(cls, saved: StrPath | bytes, *, threads: int = 0, explains: bool = True) -> Simulation:
        """From a file of `save`, the bytes of `to_bytes`, or a run folder where it ended. Stories start afresh."""
        self, native = cls.__new__(cls), _native.Simulation
        self._settings = settings = (threads, explains)
        self._it = native.from_bytes(saved, settings) if isinstance(saved, bytes) else native.load(saved, settings)
        return self

    def save(self, path: StrPath) -> None:
        """Writes one file that stands alone, and that Rust and C load too."""
        self._it.save(path)

    def to_bytes(self) -> bytes:
        return self._it.to_bytes()

    def __getstate__(self) -> tuple[bytes, tuple[int, bool]]:
        return self.to_bytes(), self._settings

    def __setstate__(self, state: tuple[bytes, tuple[int, bool]]) -> None:
        self._it, self._settings = _native.Simulation.from_bytes(*state), state[1]

    def step(self, ticks: int = 1) -> None:
        """Each is a tenth of a second. Other threads run meanwhile, and Ctrl-C stops it between two."""
        self._it.step(ticks)

    @property
    def time(self) -> float:
        return self._it.clock()[0]

    @property
    def digest(self) -> str:
        """A hash of every tick so far, as in `summary.json`."""
        return f"{self._it.clock()[1]:016x}"

    @property
    def is_over(self) -> bool:
        """Whether the scene's duration is up, or nobody is left or due."""
        return self._it.clock()[2]

    def positions(self) -> NDArray[np.float64]:
        """Just the `position` of `people`."""
        return self._it.positions()

    def people(self) -> People:
        return People(*self._it.people())

    def wishes(self) -> Wishes:
        return Wishes(*self._it.wishes())

    def poses(self, people: ArrayLike, time: float | None = None) -> Poses:
        """At a time in the last step, its end by default, for those of these people who are there."""
        return Poses(*self._it.poses(self._numbers(people), self.time if time is None else time))

    def skeleton(self, person: Person) -> Skeleton:
        return Skeleton(*self._it.skeleton(self.person(person)))

    def word(self, number: SupportsIndex) -> str | None:
        """For a posture, a gesture or an activity; None for no gesture."""
        return self._it.word(number.__index__())

    def person(self, person: Person) -> int:
        """Their number."""
        if isinstance(person, str):
            return self._it.person(person)
        if not 0 <= (number := person.__index__()) < MOST_PEOPLE:
            raise InputError(f"nobody has the number {number}")
        return number

    def _numbers(self, people: ArrayLike) -> NDArray[np.uint32]:
        if isinstance(people, list | tuple) and any(isinstance(person, str) for person in people):
            people = [self.person(person) for person in people]
        numbers: NDArray[np.uint32] = array(people, "people", "uint32")
        return numbers

    def name(self, person: Person) -> str:
        return self._it.name(self.person(person))

    def _report(self, what: str, person: Person = 0) -> Any:
        return json.loads(self._it.report(what, self.person(person)))

    def happenings(self) -> list[Happening]:
        """Those of the last step."""
        return [Happening(**happening) for happening in self._report("happenings")]

    def contacts(self) -> list[Contact]:
        """Those of driven bodies that began in the last step."""
        return [Contact(**contact) for contact in self._report("contacts")]

    def summary(self) -> dict[str, Any]:
        return dict(self._report("summary"))

    def objects(self) -> list[dict[str, Any]]:
        """Every object that there has been, in order of number."""
        return list(self._report("objects"))

    def events(self) -> list[dict[str, Any]]:
        """Every event that has started, in order of number."""
        return list(self._report("events"))

    def traits(self, person: Person) -> dict[str, str | float]:
        return dict(self._report("traits", person))

    def goals(self, person: Person) -> list[dict[str, Any]]:
        """The most urgent first."""
        return list(self._report("goals", person))

    def actions(self, person: Person) -> list[dict[str, Any]]:
        """Those that are under way, each before its own steps."""
        return list(self._report("actions", person))

    def why(self, person: Person) -> Story:
        text, data = self._it.why(self.person(person))
        return Story(text, json.loads(data))

    def add_person(
        self,
        name: str | None = None,
        position: ArrayLike | None = None,
        *,
        crowd: str | None = None,
        goal: str | None = None,
        heading: float | None = None,
        traits: Mapping[str, str | float] | None = None,
    ) -> int:
        """What is left out is their crowd's. With no crowd, they have the whole default mind and no goal."""
        start = None if position is None else point(position)
        return self._it.add_person((name, crowd, goal), start, heading, list((traits or {}).items()))

    def remove_person(self, person: Person) -> None:
        self._it.remove_person(self.person(person))

    def set_trait(self, person: Person, name: str, value: str | float) -> None:
        self._it.set_trait(self.person(person), name, value)

    def instruct(self, text: str) -> None:
        """In English, such as "Officers, walk to the east exit"."""
        self._it.instruct(text)

    def add_object(self, kind: str, position: ArrayLike, heading: float = 0) -> int:
        return self._it.add_object(kind, point(position), heading)

    def remove_object(self, object: int) -> None:
        self._it.remove_object(object)

    def start_event_at(self, kind: str, person: Person) -> None:
        """Starts an event of one of the library's kinds at someone, or else where they stand."""
        self._it.start_event_at(kind, self.person(person))

    def start_event_on(self, kind: str, position: ArrayLike) -> None:
        """Starts an event of a kind that befalls places."""
        self._it.start_event_on(kind, point(position))

    def trigger(self, event: str) -> None:
        """Starts one of the scene's own events."""
        self._it.trigger(event)

    def stop_event(self, event: int) -> None:
        self._it.stop_event(event)

    def set_door(self, door: str, open: bool) -> None:
        self._it.set_door(door, open)

    def drive(
        self,
        person: Person,
        position: ArrayLike,
        *,
        heading: float | None = None,
        gaze: float | None = None,
        posture: str | None = None,
        gesture: str | None = None,
        radius: float = 0.2,
        heeded: float = 1,
    ) -> None:
        """Takes a body from its mind, or drives it on. `heeded` is the share of people who keep out of its way."""
        self._it.drive(self.person(person), point(position), (heading, gaze), (posture, gesture), radius, heeded)

    def let_go(self, person: Person) -> None:
        self._it.let_go(self.person(person))

    def say(self, person: Person, sentence: str) -> int | None:
        """A message that behaviours know, such as "stand back" or "you, get help!". Returns whom it is addressed to."""
        return self._it.say(self.person(person), sentence)

    def set_minds_only(self, on: bool = True) -> None:
        """While it is on, only `place` moves people, and `wishes` tells where they would go."""
        self._it.set_minds_only(on)

    def place(self, people: ArrayLike, positions: ArrayLike, headings: ArrayLike | None = None) -> None:
        """Says where people are now: x, y and z in each row. Those who have left are passed over."""
        turned = None if headings is None else array(headings, "headings", "float32")
        self._it.place(self._numbers(people), array(positions, "positions", "float64", 3), turned)

    def __repr__(self) -> str:
        return f"<Simulation at {self.time} s, with {len(self.positions())} people>"
