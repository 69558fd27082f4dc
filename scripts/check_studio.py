"""Checks that the studio at an address on this machine serves its page and plays its scene."""

import json
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

PATIENCE_S = 60


def ask(studio: HTTPConnection, name: str, question: dict[str, object]) -> bytes:
    studio.request("POST", f"/api/{name}", json.dumps(question), {"Content-Type": "application/json"})
    return studio.getresponse().read()


def main() -> None:
    studio, began = HTTPConnection(urlsplit(sys.argv[1]).netloc, timeout=PATIENCE_S), time.monotonic()
    studio.request("GET", "/")
    if b"<canvas" not in studio.getresponse().read():
        sys.exit("the studio has no page")
    ask(studio, "command", {"do": "seek", "time": 1})
    while time.monotonic() < began + PATIENCE_S:
        frame = ask(studio, "frame", {"min": [0, 0], "max": [1, 1], "rest": True})
        if json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "little")])["session"]["time"] >= 1:
            return
        time.sleep(0.05)
    sys.exit("the studio did not play")


if __name__ == "__main__":
    main()
