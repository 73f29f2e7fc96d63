"""What every row of the comparison needs: the run's settings, a clock, and the machine."""

import os
import platform
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
THREADS = int(os.environ["OMP_NUM_THREADS"])


@dataclass(frozen=True)
class Run:
    notes: Path
    scale: float
    folder: Path
    command: str
    bench: str

    def size(self, full: int) -> int:
        return max(2, round(full * self.scale))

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
def ceiling() -> float:
    """The best FLOP/s of one BERT layer's matrix product, in the precision that `embed` picks."""
    import torch

    tokens, inputs, outputs = 2048, 768, 3072
    kind = torch.bfloat16 if has_bf16() else torch.float32
    x, w = torch.randn(tokens, inputs).to(kind), torch.randn(outputs, inputs).to(kind)
    image = x.view(1, tokens, 1, inputs).permute(0, 3, 1, 2)
    kernel = w.view(outputs, inputs, 1, 1)
    ways = [
        lambda: torch.nn.functional.linear(x, w),
        lambda: torch.mkldnn_convolution(
            image, kernel, None, [0, 0], [1, 1], [1, 1], 1
        ),
    ]
    return 2 * tokens * inputs * outputs / min(timed(way, 10)[0] for way in ways)
