"""Arguments, in the form that the native part takes."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._native import InputError

StrPath = str | os.PathLike[str]
Record = Literal["all", "summary"]


class Running(TypedDict):
    set: str
    duration: float | None
    threads: int
    record_every: float | None


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"expected a number, text, a list or a dictionary, not {value!r}")


def to_json(value: object) -> str:
    """Takes paths and NumPy's numbers and arrays too."""
    return json.dumps(value, default=_plain)


def listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def running(
    set: Mapping[str, Any] | None, duration: float | None, threads: int, record: Record, record_every: float
) -> Running:
    if record not in ("all", "summary"):
        raise InputError(f"`record` is 'all' or 'summary', not {record!r}")
    every = record_every if record == "all" else None
    return Running(set=to_json(set or {}), duration=duration, threads=threads, record_every=every)
