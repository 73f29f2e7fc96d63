"""Times noteshift beside its peers, on the same notes and threads, and prints a Markdown table."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import encoding
import explaining
import numerics
from measure import Row, Run, call, has_bf16, machine

ROWS: dict[str, Callable[[Run], Row]] = {
    "onnx": partial(encoding.onnx, precision="f32"),
    "onnx-bf16": partial(encoding.onnx, precision="bf16"),
    **{
        name: partial(encoding.transformer, model=model)
        for name, model in encoding.MODELS.items()
    },
    "explain": explaining.explain,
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
    rows = flags.row or [name for name in ROWS if has_bf16() or name != "onnx-bf16"]
    if "onnx-bf16" in rows and not has_bf16():
        parser.error("the row onnx-bf16 needs a CPU with AVX-512 BF16")

    programs = build()
    print(f"{machine()}\n")
    print("| Work | noteshift | Peer | Peer's time | Ratio | Remarks |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        command, bench = programs["noteshift"], programs["peers"]
        run = Run(flags.notes, flags.scale, Path(folder), command, bench)
        for name in rows:
            print(ROWS[name](run), flush=True)


if __name__ == "__main__":
    main()
