"""Times both folds against the AI SDK's `readUIMessageStream`: `python -m benchmarks.fold`.

Each takes all the frames and gives the final parts. The SDK also copies the message after every
frame, which it offers no way to turn off; ours build parts only when they are read.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from streams.fold import Fold, Frame

TARGET = 0.1  # of the SDK's time


def many_parts(parts: int = 630, frames_per_part: int = 100) -> list[Frame]:
    frames: list[Frame] = []
    for part_id in map(str, range(parts)):
        frames.append({"type": "text-start", "id": part_id})
        frames += [{"type": "text-delta", "id": part_id, "delta": "word "}] * (frames_per_part - 2)
        frames.append({"type": "text-end", "id": part_id})
    return frames


def long_tool_input(deltas: int = 16_000) -> list[Frame]:
    pieces = ['{"content": "', *["word "] * (deltas - 1)]
    return [
        {"type": "tool-input-start", "toolCallId": "c", "toolName": "write"},
        *({"type": "tool-input-delta", "toolCallId": "c", "inputTextDelta": piece} for piece in pieces),
    ]


def run_python(frames: list[Frame]) -> dict[str, Any]:
    started = time.perf_counter()
    fold = Fold()
    fold.extend(frames)
    parts = fold.parts
    return {"seconds": time.perf_counter() - started, "parts": parts}


def run_node(frames: list[Frame]) -> Any:
    script = Path(__file__).with_suffix(".mjs")
    return json.loads(subprocess.check_output(["node", script], input=json.dumps(frames).encode()))


def meets_target(title: str, frames: list[Frame]) -> bool:
    node = run_node(frames)
    sdk = node["sdk"]
    print(f"{title}\n  {'AI SDK':<12}{sdk['seconds']:8.3f} s")
    verdicts = [report("Python", run_python(frames), sdk), report("TypeScript", node["typescript"], sdk)]
    return all(verdicts)


def report(name: str, run: dict[str, Any], sdk: dict[str, Any]) -> bool:
    ratio = run["seconds"] / sdk["seconds"]
    verdict = "WRONG PARTS" if run["parts"] != sdk["parts"] else "ok" if ratio < TARGET else "TOO SLOW"
    print(f"  {name:<12}{run['seconds']:8.3f} s  {ratio:.4f} of the SDK's time  {verdict}")
    return verdict == "ok"


def main() -> int:
    verdicts = [
        meets_target("63,000 frames in 630 parts", many_parts()),
        meets_target("16,000 deltas of one tool's input", long_tool_input()),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
