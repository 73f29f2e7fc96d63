"""Spreads noteshift's `embed` over Spark's partitions. Flags that are not listed here go to `embed`."""

import argparse
import ctypes
import json
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    """Spark cancels a task by killing its Python worker alone, which would leave `embed` running."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


@dataclass(frozen=True)
class Job:
    program: str
    flags: list[str]
    out: Path
    partitions: int

    def shard(self, index: int) -> Path:
        return self.out / f"{index + 1:05}-of-{self.partitions:05}.parquet"

    def embed(
        self, index: int, rows: Iterable[tuple[object, str]]
    ) -> Iterator[tuple[int, list[str]]]:
        """Gives the count of notes, and what `embed` said. It replaces its file whole, so Spark may repeat a task."""
        # The file has no name, so the system frees it however the task ends.
        with tempfile.TemporaryFile("w") as notes:
            count = 0
            for note_id, text in rows:
                if note_id is None:
                    raise ValueError("a note has no id to join its embedding by")
                notes.write(json.dumps({"id": note_id, "text": text}) + "\n")
                count += 1
            notes.flush()
            if count == 0:
                self.shard(index).unlink(missing_ok=True)
            said = self.run(notes, self.shard(index)) if count else []
        yield count, said

    def run(self, notes: IO[str], out: Path) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            # `embed` tells the format by the name.
            link = Path(folder, "notes.jsonl")
            link.symlink_to(f"/proc/self/fd/{notes.fileno()}")
            done = subprocess.run(
                [self.program, "embed", str(link), "--out", str(out), *self.flags],
                pass_fds=[notes.fileno()],
                preexec_fn=die_with_parent,
                text=True,
                capture_output=True,
                check=False,
            )
        if done.returncode:
            raise RuntimeError(f"embed ended with {done.returncode}: {done.stderr}")
        return done.stderr.splitlines()


def main() -> None:
    # Only the driver needs Spark, so `Job` can be tested without it.
    from pyspark.sql import SparkSession

    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("notes", help="a Parquet file or folder that Spark can read")
    parser.add_argument("out", type=Path, help="a folder that every worker has mounted")
    parser.add_argument(
        "--program", default="noteshift", help="its path on the workers"
    )
    parser.add_argument("--partitions", type=int, default=64)
    parser.add_argument("--id", default="id", help="a column of strings or integers")
    parser.add_argument("--text", default="text")
    own, for_embed = parser.parse_known_args()
    if own.partitions < 1:
        parser.error("--partitions must be at least 1")

    job = Job(own.program, for_embed, own.out.resolve(), own.partitions)
    job.out.mkdir(parents=True, exist_ok=True)
    shards = {job.shard(index) for index in range(job.partitions)}
    if others := set(job.out.glob("*.parquet")) - shards:
        parser.error(f"{min(others)} is from another run; name an empty folder")

    # Spark's shuffle files hold the notes, and outlast a kill. Their key does not.
    session = SparkSession.builder.appName("noteshift embed").config(
        "spark.io.encryption.enabled", "true"
    )
    with session.getOrCreate() as spark:
        notes = spark.read.parquet(own.notes).select(own.id, own.text)
        # Hashing the id puts a note in the same partition on every try.
        partitions = notes.repartition(job.partitions, own.id).rdd
        results = partitions.mapPartitionsWithIndex(job.embed).collect()
    for line in dict.fromkeys(line for _, said in results for line in said):
        print(line, file=sys.stderr)
    print(f"Wrote {sum(count for count, _ in results)} embeddings to {job.out}")


if __name__ == "__main__":
    main()
