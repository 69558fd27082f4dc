"""Running a scene into a folder, and reading the folder."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Record, StrPath, listed, running
from ._native import InputError
from ._notebook import framed

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_FORMAT = 1
# A notebook keeps its outputs in its own file, and in the browser's memory.
MOST_BYTES_IN_NOTEBOOK = 20_000_000


@dataclass(frozen=True, repr=False)
class Story:
    """What a person saw, believed, weighed and chose. It prints as `passerby why` does."""

    text: str
    data: dict[str, Any]
    """As `passerby why --json` gives it."""

    def __repr__(self) -> str:
        return self.text


class Run:
    """A run folder. Each table is read when it is asked for, and in a notebook the run shows as its replay."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()
        if (found := self.summary.get("format")) != SUMMARY_FORMAT:
            raise InputError(f"{folder}: this run has format {found}, and this release reads format {SUMMARY_FORMAT}")

    @property
    def summary(self) -> dict[str, Any]:
        path = self.folder / "summary.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except FileNotFoundError:
            raise InputError(f"{self.folder}: there is no run here") from None
        except (TypeError, ValueError) as error:
            raise InputError(f"{path}: is damaged: {error}") from None

    def trajectories(
        self, people: str | Iterable[str] | None = None, *, start: float | None = None, end: float | None = None
    ) -> pd.DataFrame:
        """Only the rows that are asked for are kept in memory. Both ends of the time are included."""
        wanted = [
            ("person", "in", None if people is None else listed(people) or [""]),
            ("time", ">=", start),
            ("time", "<=", end),
        ]
        return self._table("trajectories", [condition for condition in wanted if condition[2] is not None])

    def decisions(self) -> pd.DataFrame:
        return self._table("decisions")

    def actions(self) -> pd.DataFrame:
        return self._table("actions")

    def notes(self) -> pd.DataFrame:
        return self._table("notes")

    def objects(self) -> pd.DataFrame:
        return self._table("objects")

    def bodies(self) -> pd.DataFrame:
        return self._table("bodies")

    def measures(self) -> pd.DataFrame:
        """A row for each second."""
        import pandas as pd

        return pd.read_csv(self._file("measures.csv"))

    def why(self, person: str, at: float | None = None) -> Story:
        text, data = _native.why(self.folder, person, at)
        return Story(text, json.loads(data))

    def export(
        self,
        file: StrPath,
        *,
        start: float | None = None,
        end: float | None = None,
        fps: float | None = None,
        level: str | None = None,
        people: str | Iterable[str] = (),
        character: StrPath | None = None,
    ) -> list[Path]:
        """The ending chooses the format: .html .csv .txt (PedPy) .glb .bvh. Returns the files that were written."""
        return _native.export(self.folder, file, (start, end), fps, level, listed(people), character)

    def resume(self, duration: float, *, threads: int = 0, instruct: str | Iterable[str] = ()) -> Run:
        """Continues to a new total of seconds, exactly as if the run had not stopped."""
        _native.resume(self.folder, duration, threads, listed(instruct))
        return self._warned()

    def _warned(self) -> Run:
        summary = self.summary
        if summary["ended"] == "disk full":
            warnings.warn(f"the run stopped at {summary['simulated_s']} s, as the disk is nearly full", stacklevel=3)
        if summary["stuck"]:
            warnings.warn(f"{len(summary['stuck'])} were stuck at the end; see summary['stuck']", stacklevel=3)
        return self

    def _file(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            raise InputError(f"{path}: is missing\n    only a run with record='all' has it")
        return path

    def _table(self, name: str, filters: list[Any] | None = None) -> pd.DataFrame:
        import pandas as pd

        return pd.read_parquet(self._file(f"{name}.parquet"), engine="pyarrow", filters=filters or None)

    def __repr__(self) -> str:
        summary = self.summary
        return f"<Run of {summary['scene']!r}, seed {summary['seed']}, {summary['simulated_s']} s, in {self.folder}>"

    def _repr_html_(self) -> str | None:
        replay = self.folder / "replay.html"
        if not replay.exists():
            return None
        if replay.stat().st_size > MOST_BYTES_IN_NOTEBOOK:
            return "<p>This replay is too large for a notebook. Open <code>replay.html</code> in the run's folder.</p>"
        return framed(replay.read_text(encoding="utf-8"), height=640)


def run(
    scene: StrPath,
    out: StrPath | None = None,
    *,
    overwrite: bool = False,
    seed: int | None = None,
    duration: float | None = None,
    set: Mapping[str, Any] | None = None,
    threads: int = 0,
    record: Record = "all",
    record_every: float = 0.1,
    watch: str | Iterable[str] = (),
    instruct: str | Iterable[str] = (),
) -> Run:
    """Does what `passerby run` does. A KeyboardInterrupt is raised once the run so far is whole and can be resumed."""
    options = running(set, duration, threads, record, record_every)
    return Run(_native.run(scene, out, overwrite, seed, options, listed(watch), listed(instruct)))._warned()
