"""What every row of the comparison needs: the run's settings, a clock, and the machine."""

import ctypes
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import pandas as pd

T = TypeVar("T")
THREADS = int(os.environ["OMP_NUM_THREADS"])
# About a quarter of a second, which is long enough for the clock to settle.
ROUNDS = 50_000_000


@dataclass(frozen=True)
class Run:
    notes: Path
    scale: float
    folder: Path
    command: str
    bench: str

    def size(self, full: int) -> int:
        return max(2, round(full * self.scale))

    def sample(self, count: int) -> list[str]:
        """So many distinct notes, or all if there are fewer."""
        table = pd.read_csv(self.notes, dtype=str).rename(columns=str.lower)
        if "text" not in table:
            raise SystemExit(f"compare: {self.notes} has no column `text`")
        notes = table["text"].dropna().drop_duplicates()
        return list(notes.sample(min(len(notes), count), random_state=0))

    def write(self, name: str, texts: list[str]) -> Path:
        pd.DataFrame({"text": texts}).to_csv(self.folder / name, index=False)
        return self.folder / name

    def ours(self, *arguments: object) -> list[float]:
        """The seconds and the result of one row of benches/benches/peers.rs."""
        return [float(word) for word in call(self.bench, *arguments).split()]


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    peer: str
    theirs: float | None
    remarks: str

    def __str__(self) -> str:
        against = "|"
        if self.theirs is not None:
            against = f"{self.theirs:.3g} s | {self.theirs / self.ours:.2f}×"
        cells = [self.work, f"{self.ours:.3g} s", self.peer, against, self.remarks]
        return f"| {' | '.join(cells)} |"


def call(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, text=True, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"compare: {words[0]} failed:\n{done.stderr}")
    return done.stdout


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The best time of `repeats`, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def cpu_field(name: str) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    values = (line.partition(":")[2] for line in lines if line.startswith(name))
    return next(values, platform.machine()).strip()


def has_bf16() -> bool:
    return "avx512_bf16" in cpu_field("flags").split()


def machine() -> str:
    flags = cpu_field("flags").split()
    found = [flag for flag in ("avx2", "avx512f", "avx512_bf16") if flag in flags]
    return f"{cpu_field('model name')} ({', '.join(found)}), threads: {THREADS}"


@cache
def ceiling(precision: str) -> float:
    """The best FLOP/s of the cores' multiply-add units, all at once, in "f32" or "bf16"."""
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("ceiling.c"), f"{folder}/ceiling.so"
        call("cc", "-O2", "-march=native", "-shared", "-fPIC", source, "-o", built)
        work = getattr(ctypes.CDLL(built), precision)
    work.restype, work.argtypes = ctypes.c_double, [ctypes.c_long]
    with ThreadPoolExecutor(THREADS) as pool:
        seconds, done = timed(lambda: sum(pool.map(work, [ROUNDS] * THREADS)), 5)
    return float(done / seconds)
