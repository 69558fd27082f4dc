"""Sweeps, on this machine or on a Dask cluster."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Record, StrPath, running, to_json
from ._native import InputError
from ._notebook import framed

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

# Each job holds its scene's files, so the scheduler gets only enough to keep busy a cluster that may grow.
JOBS_PER_THREAD = 3
LEAST_JOBS = 32
MOST_FAILURES_TOLD = 5


class SweepError(RuntimeError):
    """Some runs failed. The others are kept, and `Sweep(folder)` opens them."""


class Sweep:
    """A sweep's folder. In a notebook it shows as its page of plots."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()
        if not (self.folder / "results.csv").exists():
            raise InputError(f"{folder}: there are no results of a sweep here")

    def results(self) -> pd.DataFrame:
        """A row for each run."""
        return self._table("results.csv", {"cleared": "boolean", "digest": str})

    def means(self) -> pd.DataFrame:
        """A row for each quantity and setting, with intervals and paired differences."""
        return self._table("means.csv", {})

    def _table(self, name: str, types: dict[str, Any]) -> pd.DataFrame:
        import pandas as pd

        # Only an empty cell is missing, since a scene or a value may be called "None" or "NA".
        return pd.read_csv(
            self.folder / name, dtype=types, keep_default_na=False, na_values=[""], float_precision="round_trip"
        )

    def __repr__(self) -> str:
        return f"<Sweep in {self.folder}>"

    def _repr_html_(self) -> str:
        return framed((self.folder / "index.html").read_text(encoding="utf-8"), height=640)


def sweep(
    scenes: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    seeds: int,
    vary: Mapping[str, Iterable[Any]] | None = None,
    set: Mapping[str, Any] | None = None,
    duration: float | None = None,
    record: Record = "summary",
    record_every: float = 0.1,
    threads: int = 0,
    client: Client | None = None,
    progress: bool | Callable[[int, int], object] = True,
) -> Sweep:
    """Does what `passerby sweep` does, and picks up a sweep that is in `out`.

    With a Dask `client`, its workers do the runs. They need this release of Passerby, and no shared disk.
    `progress` may be a function of the runs that are done and of all the runs.
    """
    for key, values in (vary or {}).items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise InputError(f"cannot vary `{key}`: expected a list of values, not {values!r}")
    paths = [scenes] if isinstance(scenes, str | os.PathLike) else list(scenes)
    varied = to_json([(key, list(values)) for key, values in (vary or {}).items()])
    opened = _native.Sweep(paths, out, seeds, varied, running(set, duration, threads, record, record_every))
    runs, told = opened.runs(), -1

    def tell(done: int) -> None:
        nonlocal told
        if done != told and progress:
            told = done
            (progress if callable(progress) else _print_progress)(done, runs)

    try:
        if client is None:
            opened.run_here(tell)
        else:
            _run_on_cluster(opened, client, tell)
    finally:
        failures = opened.finish()
    if failures:
        lines = [f"{len(failures)} of {runs} runs failed; the rest are in {out}", *failures[:MOST_FAILURES_TOLD]]
        raise SweepError("\n".join(lines))
    return Sweep(out)


def _print_progress(done: int, runs: int) -> None:
    print(f"\r{done} of {runs} runs", end="\n" if done == runs else "", file=sys.stderr, flush=True)


def _perform(job: bytes) -> bytes:
    return _native.perform(job)


def _run_on_cluster(opened: _native.Sweep, client: Client, tell: Callable[[int], None]) -> None:
    from distributed import as_completed

    pending = opened.pending()
    done, waiting = opened.runs() - len(pending), iter(pending)
    under_way: dict[Any, int] = {}
    ended = as_completed(loop=client.loop)

    def submit_more() -> None:
        room = max(LEAST_JOBS, JOBS_PER_THREAD * sum(client.nthreads().values())) - len(under_way)
        for run in itertools.islice(waiting, max(0, room)):
            # The scheduler keeps a job's bytes, so it can give the job to another worker if one is lost.
            future = client.submit(_perform, opened.job(run), pure=False)
            under_way[future] = run
            ended.add(future)

    tell(done)
    try:
        submit_more()
        for future in ended:
            run = under_way.pop(future)
            try:
                opened.accept(run, future.result())
            except Exception as error:
                # With its scheduler gone, nothing more can be run.
                if future.cancelled():
                    raise
                opened.fail(run, f"{type(error).__name__}: {error}")
            future.release()
            done += 1
            tell(done)
            submit_more()
    finally:
        for future in under_way:
            future.release()
