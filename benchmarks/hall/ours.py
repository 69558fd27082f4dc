"""Timing Passerby: the engine alone, the command line and the studio."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

TICKS_A_SECOND = 10


@dataclass(frozen=True)
class Pace:
    """What the `pace` example prints."""

    load_s: float
    ticks_s: list[float]
    present: list[int]
    peak_bytes: int | None
    summary: dict[str, Any]

    def cost(self, seconds: float | None = None) -> float:
        """Seconds for each person and simulated second, over the whole run or its first `seconds`."""
        ticks = slice(None if seconds is None else round(seconds * TICKS_A_SECOND))
        return sum(self.ticks_s[ticks]) / sum(self.present[ticks]) * TICKS_A_SECOND

    def account(self) -> str:
        steps = self.summary["person_steps"]
        phases = ", ".join(f"{name} {s * 1e9 / steps:.0f}" for name, s in self.summary["phase_s"].items())
        consults = ", ".join(f"{name} {count}" for name, count in self.summary["consults"].items() if count)
        return f"  ns a person-step: {phases}\n  consults in {steps} person-steps: {consults}"


@dataclass(frozen=True)
class Passerby:
    binaries: Path
    scratch: Path

    def pace(self, scene: Path | str, seconds: float, threads: int = 1, settings: tuple[str, ...] = ()) -> Pace:
        command = [str(self.binaries / "examples/pace"), str(scene), str(seconds), str(threads), *settings]
        pace = Pace(**json.loads(subprocess.check_output(command)))
        name = scene.parent.name if isinstance(scene, Path) else scene
        print(f"{name}, {seconds} s, {threads} thread(s)", *settings, f"\n{pace.account()}", file=sys.stderr)
        return pace

    def run(self, scene: Path | str, seconds: float, *options: str) -> tuple[float, int]:
        """The seconds from starting `passerby run` to its end, and its peak memory in bytes (0 except on Linux)."""
        out = ["--out", str(self.scratch / "run"), "--overwrite", "--duration", str(seconds)]
        command, began, peak = [str(self.binaries / "passerby"), "run", str(scene), *out, *options], time.monotonic(), 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            status = Path(f"/proc/{process.pid}/status")
            while process.poll() is None:
                # The kernel's own figure for a child would include what this process held when it forked.
                found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
                peak = int(found[1]) * 1024 if found else peak
                time.sleep(0.005)
            if process.returncode:
                raise RuntimeError(process.communicate()[1].decode())
        return time.monotonic() - began, peak

    def last_summary(self) -> Any:
        return json.loads((self.scratch / "run/summary.json").read_text())

    def why(self, people: int, seconds: int) -> float:
        """Seconds for the slower of two questions to a made-up run."""
        command = [str(self.binaries / "examples/synthetic"), str(self.scratch / "made-up"), str(people), str(seconds)]
        printed = subprocess.check_output(command, text=True)
        return max(map(float, re.findall(r"^why.*: ([\d.]+) s$", printed, re.MULTILINE)))

    def seeks(self, scene: Path, seconds: float) -> list[float]:
        """Seconds for each of nine seeks back, once the studio has played the scene so far."""
        command = [str(self.binaries / "passerby"), "studio", str(scene), "--no-open"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            try:
                assert process.stdout
                studio = HTTPConnection(urlsplit(process.stdout.readline().strip()).netloc)
                ask(studio, "command", {"do": "play", "playing": False})
                seek(studio, seconds)
                return [seek(studio, round(seconds * (0.97 - 0.107 * step), 1)) for step in range(9)]
            finally:
                process.kill()


def ask(studio: HTTPConnection, name: str, question: dict[str, Any]) -> bytes:
    studio.request("POST", f"/api/{name}", json.dumps(question), {"Content-Type": "application/json"})
    return studio.getresponse().read()


def seek(studio: HTTPConnection, to: float) -> float:
    began = time.monotonic()
    ask(studio, "command", {"do": "seek", "time": to})
    while True:
        frame = ask(studio, "frame", {"min": [0, 0], "max": [50, 50], "rest": True})
        session = json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "little")])["session"]
        if session["sought"] is None:
            if abs(session["time"] - to) > 0.11:
                raise RuntimeError(f"the studio went to {session['time']} s, not {to} s")
            return time.monotonic() - began
        time.sleep(0.01)
