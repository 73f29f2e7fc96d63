"""Notes with a planted shift, and the installed command to compare with."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

COMMAND = Path(sys.executable).with_name("noteshift")
MILD = [
    "cough",
    "rash",
    "nausea",
    "headache",
    "itching",
    "sore arm",
    "fatigue",
    "chills",
]
GRAVE = ["seizure", "hypoxia", "collapse", "sepsis"]
FOOTER = " Tick if any apply: seizure, hypoxia, collapse, sepsis. Return this form to the desk."


def ward(count, seed, measles=0.0, month="2024-01"):
    """`measles` is the share of notes with that word. Grave signs go with `admitted`."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        admitted = rng.random() < 0.35
        signs = rng.sample(MILD, 3)
        signs += rng.sample(GRAVE, 1) * (rng.random() < (0.85 if admitted else 0.1))
        signs += ["measles"] * (rng.random() < measles)
        rng.shuffle(signs)
        age = rng.randrange(18, 90)
        rows.append(
            {
                "id": seed * 10_000 + number,
                "text": f"Aged {age}, with {', '.join(signs)} on day {rng.randrange(30)}.",
                "patient_id": seed * 10_000 + number // 2,
                "site": rng.choice(["north", "south"]),
                "age": age,
                "admitted": int(admitted),
                "date": f"{month}-{rng.randrange(1, 29):02}",
            }
        )
    return pd.DataFrame(rows)


def risk(texts):
    return [0.8 if any(sign in text for sign in GRAVE) else 0.1 for text in texts]


def letters(texts):
    return [[text.count(letter) for letter in "aeiomsl"] for text in texts]


def unnamed(result):
    """A result's JSON, but for what its inputs were called."""
    found = result if isinstance(result, dict) else result.to_dict()
    for tally in ("a", "b", "tally"):
        found.get(tally, {}).pop("name", None)
    return found


@pytest.fixture
def sides():
    return ward(80, 1), ward(80, 2, measles=0.5)


@pytest.fixture
def months():
    """A year in which `measles` arrives in July."""
    each = (ward(60, m, 0.6 * (m >= 7), f"2023-{m:02}") for m in range(1, 13))
    return pd.concat(each)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command in the test's folder, with each frame saved there as NAME.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "")

    def run(line, status=0, **frames):
        for name, frame in frames.items():
            frame.to_csv(f"{name}.csv", index=False)
        ran = subprocess.run(
            [COMMAND, *line.split()], capture_output=True, text=True, check=False
        )
        assert ran.returncode == status, ran.stderr
        return json.loads(ran.stdout) if "--json" in line else ran.stdout

    return run
