"""Checks the Spark recipe's task, without Spark. Usage: check.py NOTESHIFT_PROGRAM"""

import multiprocessing
import os
import select
import socket
import sys
import tempfile
from pathlib import Path

from embed import Job

ROWS = [("7", "Mrs Quill has a cough."), ("8", " ")]
PATIENCE_SECONDS = 60


def check_embed_is_heard(program: str, folder: Path) -> None:
    job = Job(program, ["--encoder", "lexical"], folder, 1)
    [(count, said)] = job.embed(0, ROWS)
    assert count == 2 and job.shard(0).is_file()
    assert "1 blank" in said[-1], said


def check_a_killed_task_leaves_nothing(program: str, folder: Path) -> None:
    # A server that never answers keeps `embed` at work.
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE_SECONDS)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        job = Job(
            program, ["--embed-url", url, "--embed-model", "m", "--no-cache"], folder, 1
        )
        worker = multiprocessing.get_context("fork").Process(
            target=lambda: list(job.embed(0, ROWS))
        )
        worker.start()
        connection, _ = server.accept()
        worker.kill()
        worker.join()
        with connection:
            hang_up = select.poll()
            hang_up.register(connection, select.POLLRDHUP)
            assert hang_up.poll(PATIENCE_SECONDS * 1000), "embed outlived its task"
    files = [
        path for path in folder.rglob("*") if not path.is_symlink() and path.is_file()
    ]
    assert not [path for path in files if b"Quill" in path.read_bytes()]


def main() -> None:
    for check in (check_embed_is_heard, check_a_killed_task_leaves_nothing):
        with tempfile.TemporaryDirectory() as folder:
            tempfile.tempdir = folder
            check(os.path.abspath(sys.argv[1]), Path(folder))
            tempfile.tempdir = None


if __name__ == "__main__":
    main()
