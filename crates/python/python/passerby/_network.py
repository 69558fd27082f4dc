"""Decision networks on their own."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._arguments import listed, to_json
from ._native import InputError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray

    Cases: TypeAlias = Mapping[str, ArrayLike] | pd.DataFrame


@dataclass(frozen=True)
class Decision:
    best: str | None
    """None if every option is forbidden."""
    utilities: dict[str, float]
    """Expected, for each option that is not forbidden."""
    tie: bool = False


class Answer:
    """Beliefs and decisions in one case. It prints as bars, and shows in a notebook as a diagram."""

    def __init__(self, network: Network, case: str, act_now: bool) -> None:
        self._network, self._case, self._act_now = network, case, act_now
        found = json.loads(network._query(case, act_now))
        self.beliefs: dict[str, dict[str, float]] = found["beliefs"]
        self.decisions = {node: Decision(**decision) for node, decision in found["decisions"].items()}
        self.meu: float | None = found["meu"]
        """The expected utility of the best policy."""

    def __repr__(self) -> str:
        return self._network._draw(self._case, self._act_now, as_svg=False)

    def _repr_svg_(self) -> str:
        return self._network._draw(self._case, self._act_now, as_svg=True)


@dataclass(frozen=True)
class Answers:
    """For each node, an array with a row for each case. Where a case has no answer, values are NaN and `best` is -1."""

    beliefs: dict[str, NDArray[np.float64]]
    """A column for each state."""
    utilities: dict[str, NDArray[np.float64]]
    """A column for each option. A forbidden one has minus infinity."""
    best: dict[str, NDArray[np.int64]]
    """The position of the best option or the likeliest state."""
    possible: NDArray[np.bool_]


class Network(_native.Network):
    """A file (.toml .bif .bifxml .xml .xdsl .net .dne .dnet) or a shipped name, such as "respond".

    With `text`, no file is read, and `source` gives only the name and the format.
    """

    def query(
        self,
        evidence: Mapping[str, str | None] | None = None,
        *,
        likelihood: Mapping[str, ArrayLike] | None = None,
        prior: Mapping[str, ArrayLike] | None = None,
        parameters: Mapping[str, float] | None = None,
        act_now: bool = False,
    ) -> Answer:
        """Each decision waits for its parents, unless `act_now`. Each call compiles; `decide` and `batch` are fast."""
        observed = {node: state for node, state in (evidence or {}).items() if state is not None}
        case = {"evidence": observed, "likelihood": likelihood, "prior": prior, "parameters": parameters}
        return Answer(self, to_json({key: given for key, given in case.items() if given}), act_now)

    def batch(self, cases: Cases, only: str | Iterable[str] = (), *, act_now: bool = False) -> Answers:
        """Answers many cases, for the nodes in `only` or else for all.

        A column holds the names of a node's states, with None, NaN or "" for unobserved; or integers, which are
        positions in `states(node)`, with -1 for unobserved.
        """
        answered, possible = self._batch(self._columns(cases), listed(only), act_now)
        answers, decisions = Answers({}, {}, {}, possible), set(self.decisions)
        for node, values, best in answered:
            by_node = answers.utilities if node in decisions else answers.beliefs
            by_node[node] = values.reshape(len(possible), len(self.states(node)))
            answers.best[node] = best
        return answers

    def learn(self, cases: Cases, *, prior_weight: float | None = None, iterations: int | None = None) -> Network:
        """A network whose tables are fitted to cases, given as for `batch`. A node with no column is hidden."""
        return _from_toml(self._learn(self._columns(cases), prior_weight, iterations))

    def _columns(self, cases: Cases) -> list[tuple[str, NDArray[np.int64]]]:
        return [(str(node), self._column(str(node), column)) for node, column in cases.items()]

    def _column(self, node: str, column: Any) -> NDArray[np.int64]:
        import numpy as np

        # Left to itself, NumPy would make text of a NaN in a list of names.
        has_names = isinstance(column, list | tuple) and any(isinstance(cell, str) for cell in column)
        cells = np.asarray(column, dtype=object if has_names else None)
        if cells.ndim != 1:
            raise InputError(f"the column `{node}` must have one value for each case")
        if cells.dtype.kind in "iu":
            if any(state.isdecimal() and int(state) != at for at, state in enumerate(self.states(node))):
                raise InputError(
                    f"the states of `{node}` are named by numbers, so its integers could be names or positions\n"
                    "    give the names as text, as with `astype(str)`"
                )
            return cells.astype(np.int64, copy=False)

        import pandas as pd

        codes, distinct = pd.factorize(cells)
        names = [str(name) for name in distinct]
        positions = [self._position(node, name) if name else -1 for name in names]
        # A missing value has the code -1, which picks the last.
        column_of_positions: NDArray[np.int64] = np.array([*positions, -1], dtype=np.int64)[codes]
        return column_of_positions

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_toml, (self.to_toml(),)

    def __repr__(self) -> str:
        return f"<Network {self.title!r}: {', '.join(self.chance_nodes + self.decisions)}>"

    def _repr_svg_(self) -> str:
        return self.query()._repr_svg_()


def _from_toml(text: str) -> Network:
    return Network("network.toml", text=text)
