"""Prints the lab and label figures that crates/mimic/tests/mimic/real_data.rs expects, computed with pandas.

Usage: python mimic.py DATA_FOLDER NLTK_ENGLISH_STOP_WORDS_FILE
"""

import string
import sys
from pathlib import Path

import pandas as pd


def first_creatinine(folder: Path) -> tuple[int, float]:
    results = pd.read_csv(folder / "hosp/labevents.csv.gz").dropna(
        subset=["hadm_id", "valuenum"]
    )
    first = (
        results[results.itemid == 50912]
        .sort_values(["charttime", "valuenum"])
        .groupby("hadm_id")
        .valuenum.first()
    )
    return len(first), round(float(first.sum()), 9)


def code_labels(
    folder: Path, table: str, stop_words: set[str] | None
) -> list[set[str]]:
    """Each admission's labels: the "plus" labels if there are stop words, otherwise the 3-digit ones."""
    rows = pd.read_csv(folder / f"{table}_ICD.csv", dtype=str).dropna(
        subset=["icd9_code"]
    )
    titles = (
        pd.read_csv(folder / f"D_ICD_{table}.csv", dtype=str)
        .set_index("icd9_code")
        .long_title
    )
    admissions: dict[str, set[str]] = {}
    for admission, code in zip(rows.hadm_id, rows.icd9_code, strict=True):
        length = 4 if code[0] in "EV" else 3
        labels = admissions.setdefault(admission, set())
        labels.add(code[:length])
        if stop_words is not None:
            title = titles.get(code, "").translate(
                str.maketrans("", "", string.punctuation)
            )
            labels |= {code[: length + 1]} | (set(title.lower().split()) - stop_words)
    return list(admissions.values())


def main(data: Path, stop_words: set[str]) -> None:
    print("creatinine:", first_creatinine(data / "mimic-iv-demo-2.2"))
    iii = data / "mimic-iii-demo-1.4"
    tasks = [
        code_labels(iii, table, words)
        for table in ("DIAGNOSES", "PROCEDURES")
        for words in (None, stop_words)
    ]
    print(
        "tasks:",
        [[len(rows), sum(map(len, rows)), len(set().union(*rows))] for rows in tasks],
    )
    alive = pd.read_csv(
        iii / "ADMISSIONS.csv", parse_dates=["admittime", "dischtime"]
    ).query("hospital_expire_flag == 0")
    days = ((alive.dischtime - alive.admittime).dt.total_seconds() / 86400).round(1)
    print(
        "stay classes:",
        pd.cut(days, [-float("inf"), 3, 7, 14, float("inf")])
        .value_counts(sort=False)
        .tolist(),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), set(Path(sys.argv[2]).read_text().split()))
