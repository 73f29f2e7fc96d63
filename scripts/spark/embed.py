"""Spreads noteshift's `embed` over Spark's partitions. Flags that are not listed here go to `embed`."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyspark.sql import SparkSession


@dataclass(frozen=True)
class Job:
    program: str
    flags: list[str]
    out: Path
    partitions: int

    def shard(self, index: int) -> Path:
        return self.out / f"{index + 1:05}-of-{self.partitions:05}.parquet"

    def embed(self, index: int, rows: Iterable[tuple[object, str]]) -> Iterator[int]:
        """Runs on a worker. `embed` replaces its file whole, so Spark may repeat a task."""
        # The notes are on the worker's disk only until the task ends, in a folder that its owner alone can read.
        with tempfile.TemporaryDirectory() as folder:
            notes, count = Path(folder, "notes.jsonl"), 0
            with notes.open("w") as file:
                for note_id, text in rows:
                    if note_id is None:
                        raise ValueError("a note has no id to join its embedding by")
                    file.write(json.dumps({"id": note_id, "text": text}) + "\n")
                    count += 1
            if count == 0:
                self.shard(index).unlink(missing_ok=True)
            else:
                self.run(notes, self.shard(index))
        yield count

    def run(self, notes: Path, out: Path) -> None:
        command = [self.program, str(notes), "--out", str(out), *self.flags]
        done = subprocess.run(command, text=True, capture_output=True, check=False)
        if done.returncode:
            raise RuntimeError(f"embed ended with {done.returncode}: {done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("notes", help="a Parquet file or folder that Spark can read")
    parser.add_argument("out", type=Path, help="a folder that every worker has mounted")
    parser.add_argument("--program", required=True, help="embed's path on the workers")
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

    with SparkSession.builder.appName("noteshift embed").getOrCreate() as spark:
        notes = spark.read.parquet(own.notes).select(own.id, own.text)
        # Hashing the id puts a note in the same partition on every try.
        partitions = notes.repartition(job.partitions, own.id).rdd
        count = partitions.mapPartitionsWithIndex(job.embed).sum()
    print(f"Wrote {count} embeddings to {job.out}")


if __name__ == "__main__":
    main()
