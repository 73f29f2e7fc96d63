"""Measures the errors of `noteshift impact` beside its peers'. docs/impact.md has the results."""

import argparse
import json
import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import peers
from cases import HARMFUL, HARMLESS, REPORTED_ON, Note, Setting, settings
from models import MODELS, scores

METRICS = ("auroc", "f1")
Row = dict[str, Any]


def frame(notes: list[Note], scored: list[float]) -> pd.DataFrame:
    return pd.DataFrame([vars(note) for note in notes]).assign(score=scored)


def of_peers(
    reference: pd.DataFrame, current: pd.DataFrame, threshold: float
) -> dict[str, list[peers.Pair]]:
    return {
        "no change": [peers.measured(reference, threshold)],
        "NannyML CBPE": [peers.cbpe(reference, current, threshold)],
        "PAPE": [peers.pape(reference, current, threshold)],
        "100 random labels": peers.random_labels(current, threshold),
    }


def of_noteshift(
    command: list[str], sheet: Path, current: pd.DataFrame, seeks_findings: bool
) -> dict[str, Row]:
    """The report with no labels, and with those that it asked for."""

    def run(*flags: str) -> Row:
        done = subprocess.run(
            [*command, *flags], capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise SystemExit(done.stderr)
        return dict(json.loads(done.stdout))

    sheet.unlink(missing_ok=True)
    findings = [] if seeks_findings else ["--no-findings"]
    first = run("--to-label", str(peers.LABELS), "--labels-out", str(sheet), *findings)
    rows = pd.read_csv(sheet, dtype=str)
    rows.assign(label=rows.id.map(current.set_index("id").label)).to_csv(
        sheet, index=False
    )
    return {
        "noteshift": first,
        "noteshift, 100 chosen labels": run("--labels", str(sheet), "--no-findings"),
    }


def blame(report: Row, footer: str) -> str:
    def is_footer(cause: Row) -> bool:
        return bool(cause["label"].startswith(footer[:4]))

    if (
        report["causes"]
        and is_footer(report["causes"][0])
        and report["causes"][0]["blame"] == "harmful"
    ):
        return "first cause"
    return next(
        (
            cause["blame"]
            for cause in report["causes"] + report["harmless"]
            if is_footer(cause)
        ),
        "not listed",
    )


def rows(setting: Setting, flags: argparse.Namespace) -> Iterator[Row]:
    """A row for each case, method and sample. All but noteshift's results are kept for the next run."""
    scored, folder = (
        scores(setting, flags.model, flags.work),
        flags.work / f"{flags.model}-{setting.name}",
    )
    reference = frame(setting.reference, scored["reference"])
    threshold = float(reference.score.nlargest(reference.label.sum()).min())
    folder.mkdir(exist_ok=True)
    reference.to_csv(folder / "reference.csv", index=False)
    corpus = "mtsamples" if setting.name.startswith("mtsamples") else "vaers"
    footers = {"harmful-footer": HARMFUL[corpus], "harmless-footer": HARMLESS}
    for case in setting.cases:
        current, file, kept = (
            frame(case.notes, scored[case.name]),
            folder / f"{case.name}.csv",
            folder / f"{case.name}.json",
        )
        if not kept.exists():
            current.drop(columns="label").to_csv(file, index=False)
            kept.write_text(json.dumps(of_peers(reference, current, threshold)))
        truth = dict(zip(METRICS, peers.measured(current, threshold), strict=True))
        about = {"setting": setting.name, "case": case.name, "kind": case.kind}
        for method, pairs in json.loads(kept.read_text()).items():
            for pair in pairs:
                yield (
                    about
                    | {"method": method}
                    | {name: pair[at] - truth[name] for at, name in enumerate(METRICS)}
                )

        command = [
            flags.noteshift,
            "impact",
            str(folder / "reference.csv"),
            str(file),
            "--json",
        ]
        command += [
            "--prediction",
            "score",
            "--label",
            "label",
            "--threshold",
            str(threshold),
            "--encoder",
            "lexical",
        ]
        command += ["--resamples", str(flags.resamples)]
        for method, report in of_noteshift(
            command, folder / "sheet.csv", current, case.name in footers
        ).items():
            row = about | {"method": method, "verdict": report["verdict"]}
            for name in METRICS:
                figure = report["current"][name]
                row[name] = figure["value"] - truth[name]
                row[f"{name} covered"] = float(
                    figure["low"] <= truth[name] <= figure["high"]
                )
                row[f"{name} width"] = figure["high"] - figure["low"]
            if case.name in footers and method == "noteshift":
                row["blame"] = blame(report, footers[case.name])
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with vaers/ and mtsamples/")
    parser.add_argument("work", type=Path, help="where scores and cases are kept")
    parser.add_argument(
        "sets",
        nargs="*",
        default=list(REPORTED_ON),
        help="years of VAERS, or mtsamples",
    )
    parser.add_argument("--model", choices=MODELS, default="tfidf")
    parser.add_argument("--noteshift", default="noteshift", help="the command")
    parser.add_argument(
        "--resamples", type=int, default=400, help="passed to the command"
    )
    flags = parser.parse_args()
    warnings.filterwarnings("ignore", module="nannyml")

    results = pd.DataFrame(
        [
            row
            for setting in settings(flags.data, flags.sets)
            for row in rows(setting, flags)
        ]
    )
    results.to_csv(
        flags.work / f"results-{flags.model}-{'-'.join(flags.sets)}.csv", index=False
    )
    figures = (
        results.select_dtypes("number")
        .abs()
        .groupby([results.kind, results.method], sort=False)
        .mean()
    )
    ours = results[results.method == "noteshift"]
    print(
        "Mean absolute errors, and the intervals:",
        figures.round(3).to_string(na_rep=""),
        sep="\n",
    )
    print(
        pd.crosstab(ours.kind, ours.verdict),
        pd.crosstab(ours.case, ours.blame),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
