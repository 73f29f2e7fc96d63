"""Cut the VAERS files that docs/training.md and docs/rationale.md report on, and score scikit-learn's baselines.

    pip install pandas pyarrow scikit-learn
    python3 scripts/reference/vaers_training.py vaers/bench.csv.gz DIR [--embeddings F.parquet] [--predictions F.json]

It writes train.csv and test.csv, the first 2,000 notes and the next 1,000, and a.csv and b.csv, 500 notes with 90% and
with 10% deaths. The embeddings are what `embed` wrote for the whole file, and the predictions what `outcome predict
--json` printed for test.csv.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

LABEL = "hospitalized"
TRAIN, TEST = slice(0, 2000), slice(2000, 3000)


def write_files(notes: pd.DataFrame, folder: Path) -> None:
    died, lived = notes[notes.died == 1], notes[notes.died == 0]
    files = {
        "train": notes[TRAIN],
        "test": notes[TEST],
        "a": pd.concat([died[:450], lived[:50]]).sample(frac=1, random_state=0),
        "b": pd.concat([died[450:500], lived[50:500]]).sample(frac=1, random_state=0),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in files.items():
        part.to_csv(folder / f"{name}.csv", index=False)


def report_regression(name: str, features: Any, labels: pd.Series) -> None:
    for c in [1, 10]:
        model = LogisticRegression(C=c, max_iter=300)
        scores = model.fit(features[TRAIN], labels[TRAIN]).decision_function(
            features[TEST]
        )
        print(f"{name}, C = {c}: {roc_auc_score(labels[TEST], scores):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("notes", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--embeddings", type=Path)
    parser.add_argument("--predictions", type=Path, action="append", default=[])
    flags = parser.parse_args()
    notes = pd.read_csv(flags.notes)
    write_files(notes, flags.folder)

    texts, labels = notes.text[: TEST.stop], notes[LABEL]
    tuned = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2)
    for name, words in [("TF-IDF", TfidfVectorizer()), ("TF-IDF with bigrams", tuned)]:
        report_regression(name, words.fit(texts[TRAIN]).transform(texts), labels)
    if flags.embeddings:
        vectors = np.stack(pd.read_parquet(flags.embeddings).embedding.tolist())
        report_regression("Linear probe", vectors, labels)
    for path in flags.predictions:
        scores = [row["scores"][LABEL] for row in json.loads(path.read_text())]
        print(f"{path}: {roc_auc_score(labels[TEST], scores):.3f}")


if __name__ == "__main__":
    main()
