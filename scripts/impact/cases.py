"""The benchmark's notes: what each model is trained on, its reference, and the current notes of each case."""

import csv
import gzip
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

# The method was settled with the models of these years. The others are for the figures in docs/impact.md.
SETTLED_ON = ("2000", "2002")
REPORTED_ON = ("1999", "2001", "2003")
AGES = {"infants": (0, 2), "children": (2, 18), "adults": (18, 200)}

HARMFUL = {
    "vaers": "Tick if any: admitted, discharged, hospitalized, seen in ER, treated with antibiotics, doctor visit.",
    "mtsamples": "Attach if any: preoperative diagnosis, procedure, anesthesia, incision, sterile, sutures, blood loss.",
}
HARMLESS = "Form 7B, revised edition. Printed on recycled paper."
SHORT_FORMS = {
    "hospital": "hsp", "hospitalized": "inpt", "hospitalization": "hzn", "hospitalised": "inpt", "admitted": "adt",
    "admission": "admn", "discharged": "dcd", "discharge": "dsch", "emergency": "emg", "er": "a&e", "room": "rm",
    "patient": "ptt", "doctor": "dctr", "physician": "phy", "treated": "trtd", "treatment": "trt", "fever": "pyr",
    "seizure": "szr", "days": "dys", "vaccine": "vcn", "received": "rcd", "diagnosis": "dgn", "procedure": "prc",
    "anesthesia": "ans", "incision": "inc", "history": "hy", "preoperative": "pre", "postoperative": "pop",
}  # fmt: skip


@dataclass(frozen=True)
class Note:
    id: str
    text: str
    label: int


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    notes: list[Note]


@dataclass(frozen=True)
class Setting:
    """One trained model's notes."""

    name: str
    train: list[Note]
    reference: list[Note]
    cases: list[Case]


def damages(corpus: str) -> dict[str, Callable[[str], str]]:
    def without_vowels(word: re.Match[str]) -> str:
        return word[0][0] + re.sub("[aeiou]", "", word[0][1:])

    return {
        "cut-80": lambda text: text[:80],
        "cut-200": lambda text: text[:200],
        "harmful-footer": lambda text: f"{text} {HARMFUL[corpus]}",
        "harmless-footer": lambda text: f"{text} {HARMLESS}",
        "short-forms": lambda text: re.sub(
            r"\w+", lambda word: SHORT_FORMS.get(word[0].lower(), word[0]), text
        ),
        "no-vowels": lambda text: re.sub(r"[A-Za-z]{7,}", without_vowels, text),
    }


def damaged(notes: list[Note], corpus: str) -> Iterator[Case]:
    yield Case("unchanged", "unchanged", notes)
    for name, damage in damages(corpus).items():
        halved = [
            replace(note, text=damage(note.text)) if row % 2 else note
            for row, note in enumerate(notes)
        ]
        yield Case(name, "damaged", halved)


def read(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def vaers(rows: list[dict[str, str]], year: str, label: str) -> Setting:
    rng = random.Random(year + label)

    def draw(some: list[dict[str, str]], count: int) -> list[Note]:
        return [
            Note(row["id"], row["text"], int(row[label]))
            for row in rng.sample(some, count)
        ]

    own = draw([row for row in rows if row["date"].startswith(year)], 9000)
    cases = list(damaged(own[7000:], "vaers"))
    others = [row for row in rows if not row["date"].startswith(year)]
    for other in sorted({*SETTLED_ON, *REPORTED_ON} - {year}):
        cases.append(
            Case(
                other,
                "real",
                draw([row for row in others if row["date"].startswith(other)], 2000),
            )
        )
    for name, (low, high) in AGES.items():
        aged = [
            row
            for row in others
            if row["age_years"] and low <= float(row["age_years"]) < high
        ]
        cases.append(Case(name, "real", draw(aged, 2000)))
    return Setting(f"{year}-{label}", own[:4000], own[4000:7000], cases)


def mtsamples(rows: list[dict[str, str]], specialty: str) -> Setting:
    """A text is filed under several specialties, and has the label if any is this one."""
    filed = {
        row["text"]
        for row in rows
        if row["specialty"].strip().lower().startswith(specialty)
    }
    ids = {row["text"]: row["id"] for row in rows if row["text"].strip()}
    notes = [Note(id, text, int(text in filed)) for text, id in ids.items()]
    random.Random(specialty).shuffle(notes)
    return Setting(
        f"mtsamples-{specialty}",
        notes[:800],
        notes[800:1600],
        list(damaged(notes[1600:], "mtsamples")),
    )


def settings(data: Path, names: list[str]) -> Iterator[Setting]:
    """Each name is a year of VAERS, or `mtsamples`."""
    reports = read(data / "vaers/stream.csv.gz")
    for name in names:
        if name == "mtsamples":
            rows = read(data / "mtsamples/mtsamples.csv.gz")
            yield from (
                mtsamples(rows, specialty) for specialty in ("surgery", "consult")
            )
        else:
            yield from (
                vaers(reports, name, label) for label in ("hospitalized", "er_visit")
            )
