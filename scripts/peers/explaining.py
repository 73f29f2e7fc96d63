"""The whole main job beside Evidently's text drift report."""

import json
import os

import pandas as pd
from measure import Row, Run, call, timed

PLANTED = " The visit took place over a video link."


def explain(run: Run) -> Row:
    os.environ["DO_NOT_TRACK"] = "1"
    from evidently import DataDefinition, Dataset, Report, __version__
    from evidently.metrics import ValueDrift

    texts = run.sample(2 * run.size(1000))
    side = len(texts) // 2
    later = [text + PLANTED * (row % 5 == 0) for row, text in enumerate(texts[side:])]
    a, b = run.write("a.csv", texts[:side]), run.write("b.csv", later)
    page = run.folder / "report.html"
    flags = ["--encoder", "lexical", "--html", page, "--json"]
    ours, result = timed(lambda: call(run.command, "explain", a, b, *flags), 3)
    findings = json.loads(result)["findings"]

    def report() -> None:
        columns = DataDefinition(text_columns=["text"])
        before, after = (Dataset.from_pandas(pd.read_csv(f), columns) for f in (a, b))
        Report([ValueDrift(column="text")]).run(after, before).save_html(str(page))

    confirmed = sum(finding["confirmed"] for finding in findings)
    return Row(
        f"`explain`, lexical, {side:,} a side",
        ours,
        f"Evidently {__version__}, text drift report",
        timed(report, 3)[0],
        f"one planted change; findings confirmed: {confirmed}",
    )
