"""Virtual people who perceive, decide under uncertainty and act, and can say why.

Units are metres, seconds and radians. Bad input raises `InputError`.
"""

from ._columns import EXPRESSIONS, JOINTS, Contact, Happening, Mesh, People, Poses, Skeleton, Wishes
from ._native import VERSION as __version__
from ._native import InputError
from ._network import Answer, Answers, Decision, Network
from ._run import Run, Story, run
from ._simulation import Simulation
from ._sweep import Sweep, SweepError, sweep

__all__ = [
    "EXPRESSIONS",
    "JOINTS",
    "Answer",
    "Answers",
    "Contact",
    "Decision",
    "Happening",
    "InputError",
    "Mesh",
    "Network",
    "People",
    "Poses",
    "Run",
    "Simulation",
    "Skeleton",
    "Story",
    "Sweep",
    "SweepError",
    "Wishes",
    "__version__",
    "run",
    "sweep",
]
