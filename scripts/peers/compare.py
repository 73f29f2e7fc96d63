"""Times noteshift beside its peers, on the same notes and threads, and prints a Markdown table."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import encoding
import numerics
from measure import Row, Run, call, machine

ROWS: dict[str, Callable[[Run], Row]] = {
    "onnx": encoding.onnx,
    "minilm": partial(encoding.transformer, model=encoding.MINILM),
    "bert": partial(encoding.transformer, model=encoding.BERT),
    "mmd": numerics.mmd,
    "probe": numerics.probe,
    "trial": numerics.trial,
}


def build() -> dict[str, str]:
    """The paths of our programs, by name."""
    print("Building noteshift. A first build takes several minutes.", file=sys.stderr)
    cargo = Path(__file__).resolve().parents[1] / "cargo-full"
    targets = "--bin noteshift --bench peers --message-format=json-render-diagnostics"
    output = call(cargo, "build", *targets.split())
    built = [json.loads(line) for line in output.splitlines()]
    return {m["target"]["name"]: m["executable"] for m in built if m.get("executable")}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/compare", description=__doc__)
    parser.add_argument("notes", type=Path, help="a CSV file with a column `text`")
    parser.add_argument("--row", action="append", choices=ROWS, help="may be repeated")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    flags = parser.parse_args()
    if not flags.notes.is_file():
        parser.error(f"{flags.notes} is not a file")
    if not 0 < flags.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")

    programs = build()
    print(f"{machine()}\n")
    print("| Work | noteshift | Peer | Peer's time | Ratio | Remarks |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        command, bench = programs["noteshift"], programs["peers"]
        run = Run(flags.notes, flags.scale, Path(folder), command, bench)
        for name in flags.row or ROWS:
            print(ROWS[name](run), flush=True)


if __name__ == "__main__":
    main()
