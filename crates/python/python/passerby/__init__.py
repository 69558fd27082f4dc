"""Virtual people who perceive, decide under uncertainty and act, and can say why.

Units are metres, seconds and radians. Bad input raises `InputError`.
"""

from ._native import VERSION as __version__
from ._native import InputError
from ._network import Answer, Answers, Decision, Network
from ._run import Run, Story, run
from ._sweep import Sweep, SweepError, sweep

__all__ = [
    "Answer",
    "Answers",
    "Decision",
    "InputError",
    "Network",
    "Run",
    "Story",
    "Sweep",
    "SweepError",
    "__version__",
    "run",
    "sweep",
]
