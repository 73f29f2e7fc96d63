"""Renders reports and checks them in a browser. scripts/check-report sets up and runs this."""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from browser import Browser

ROOT = Path(__file__).resolve().parents[2]
FAULTS = Path(__file__).with_name("faults.js").read_text()
WIDE, NARROW = 1040, 360
MARKUP = "</style></p><img src=probe.png><script>document.title=1</script>"
TEMPLATE = "Discharge advice was given in writing and the patient repeated it back."
NAME = "Brackwater"


@dataclass
class Report:
    name: str
    command: list[str]
    # Selectors that must match, and text that must or must not be there.
    parts: list[str]
    shows: list[str] = field(default_factory=list)
    hides: list[str] = field(default_factory=list)


def write_notes(file: Path, years: list[int]) -> str:
    """Notes full of markup and unbroken text. Those from 2022 on end with a template, and some are blank.

    One patient has a sixth of the notes from 2022 on, and they give a name.
    """
    words = ["cough", "fever", "rash", "nausea", "pain", "stable", "alert", "tired"]
    chance = random.Random(years[0])
    with file.open("w", newline="") as output:
        rows = csv.writer(output)
        rows.writerow(["id", "patient_id", "date", "text"])
        for number, year in enumerate(years * 90):
            text = f"{MARKUP} {' '.join(chance.choices(words, k=12))} {'x' * 150}. "
            patient = f"{year}-{number}"
            if year >= 2022:
                text += TEMPLATE
                if (draw := chance.random()) < 1 / 6:
                    patient, text = NAME, f"{NAME}. {text}"
                elif draw > 0.7:
                    text = ""
            rows.writerow([f"<img src=id.png>MRN{number}", patient, year, text])
    return str(file)


def monitor_reports(folder: Path, program: str) -> list[Report]:
    """A monitor of two quiet years, whose third is broken and has a new sentence."""
    state = tempfile.mkdtemp(prefix="monitor-", dir=folder)
    past = write_notes(folder / "private-past.csv", [2020, 2021] * 3)
    new = write_notes(folder / "private-new.csv", [2022] * 3)
    flags = ["--by", "year", "--encoder", "lexical", "--watch", MARKUP]
    subprocess.run(
        [program, "monitor", "init", state, past, *flags],
        check=True,
        capture_output=True,
    )
    parts = ["svg line", "svg circle", "table"]
    shows = ["open alerts", "History", "blank notes", "discharge", MARKUP]
    hides = ["MRN", "private-", NAME.lower(), "given in writing"]
    return [
        Report("monitor-check", ["monitor", "check", state, new], parts, shows, hides),
        Report("monitor", ["monitor", "report", state], parts, shows, hides),
    ]


def reports(folder: Path) -> list[Report]:
    a, b = (
        write_notes(folder / "private-a.csv", [2021]),
        write_notes(folder / "private-b.csv", [2022]),
    )
    years = write_notes(folder / "private-years.csv", [2020, 2021, 2022, 2023])
    private = ["MRN", "private-", NAME]
    common, feed = "given in writing", "blank notes"
    findings, series = (
        ["#size", "#findings .bars rect", "#findings .interval circle"],
        ["#size", "#changes li", ".series polygon"],
    )
    return [
        Report(
            "explain",
            ["explain", "--demo"],
            [
                *findings,
                ".under",
                "mark",
                "#map circle",
                "#representatives",
                "#settings",
            ],
        ),
        Report(
            "explain-markup",
            ["explain", a, b, "--keep-markup"],
            findings,
            shows=[MARKUP, common, feed, *private[:2]],
        ),
        Report(
            "explain-shared",
            ["explain", a, b, "--share", "--names", "Last year", "This year"],
            [*findings, "#sharing", "#explanation"],
            shows=[common, feed, "Last year"],
            hides=private,
        ),
        Report(
            "explain-shared-no-patients",
            ["explain", a, b, "--share", "--no-group"],
            [*findings, "#sharing"],
            shows=[feed, "--group"],
            hides=[common, "xxxxx", *private],
        ),
        Report(
            "explain-same",
            ["explain", a, a],
            ["#settings"],
            shows=["No shift found", "could have been missed"],
        ),
        Report(
            "trend",
            ["trend", "--demo"],
            [*series, "mark", "#periods table"],
            shows=["2021-Q4 → 2022-Q1"],
        ),
        Report(
            "trend-markup",
            ["trend", years, "--keep-markup"],
            series,
            shows=["2021 → 2022", common, feed, *private[:2]],
        ),
        Report(
            "trend-shared",
            ["trend", years, "--share"],
            [*series, "#sharing"],
            shows=[common, feed],
            hides=private,
        ),
    ]


def faults(browser: Browser, page: Path, width: int) -> list[str]:
    requests = browser.open(page, width)
    browser.screenshot(page.with_name(f"{page.stem}-{width}.png"))
    return [f"asks for {address}" for address in requests] + list(
        browser.evaluate(FAULTS)
    )


def check(browser: Browser, program: str, report: Report, page: Path) -> Iterator[str]:
    # A monitor keeps its encoder, and a check that raises an alert has status 3.
    encoder = [] if report.command[0] == "monitor" else ["--encoder", "lexical"]
    command = [program, *report.command, *encoder, "--html", str(page)]
    status = subprocess.run(command, check=False, stdout=subprocess.DEVNULL).returncode
    if status != (3 if "check" in report.command else 0):
        sys.exit(f"{report.name}: noteshift ended with status {status}")
    for width in [NARROW, WIDE]:
        yield from (
            f"{fault} at {width} pixels" for fault in faults(browser, page, width)
        )
    text, source = (
        browser.evaluate("document.body.innerText"),
        page.read_text(encoding="utf-8"),
    )
    yield from (
        f"lacks {part}"
        for part in report.parts
        if not browser.evaluate(f"!!document.querySelector({part!r})")
    )
    yield from (
        f"does not show {shown!r}" for shown in report.shows if shown not in text
    )
    yield from (f"holds {hidden!r}" for hidden in report.hides if hidden in source)


def check_the_checks(browser: Browser, page: Path) -> None:
    page.write_text(f"<!DOCTYPE html><p>{'x' * 150}{MARKUP}")
    if len(found := faults(browser, page, NARROW)) != 3:
        sys.exit(
            f"a page with a request, a script and an overflow gave the faults {found}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/check-report", description="Checks HTML reports in Chromium."
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="leave the reports and their screenshots in DIR",
    )
    parser.add_argument("--picture", action="store_true", help="remake docs/report.png")
    parser.add_argument(
        "--program", default=str(ROOT / "scripts/run"), help="the noteshift to run"
    )
    flags = parser.parse_args()

    failed = False
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Browser(Path(scratch, "profile"))) as browser,
    ):
        folder = (flags.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        check_the_checks(browser, Path(scratch, "faulty.html").resolve())
        for report in reports(folder) + monitor_reports(folder, flags.program):
            page = folder / f"{report.name}.html"
            found = list(check(browser, flags.program, report, page))
            print(f"{report.name}: {'; '.join(found) or 'ok'}")
            failed = failed or bool(found)
        if flags.picture:
            browser.open(folder / "explain.html", WIDE)
            third = "document.querySelectorAll('article.finding')[2].getBoundingClientRect().bottom"
            browser.screenshot(ROOT / "docs/report.png", browser.evaluate(third))
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
