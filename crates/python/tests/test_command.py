"""The functions give what the command gives, and take the options that it takes."""

import inspect
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import noteshift
import pytest
from conftest import COMMAND, FOOTER, risk, unnamed, ward
from noteshift import _options, gem, monitor


@pytest.mark.parametrize(
    ("words", "function", "types"),
    [
        ("explain", noteshift.explain, _options.Explain),
        ("trend", noteshift.trend, _options.Trend),
        ("impact", noteshift.impact, _options.Impact),
        ("monitor init", monitor.init, _options.MonitorInit),
        ("monitor check", monitor.check, _options.MonitorOutputs),
        ("monitor report", monitor.report, _options.MonitorOutputs),
        ("gem map", gem.map, _options.Gem),
        ("gem stats", gem.stats, _options.Gem),
    ],
)
def test_the_keywords_are_the_commands_flags(command, words, function, types):
    flags = re.findall(r"^ {6}--([a-z0-9-]+)", command(f"{words} --help"), re.MULTILINE)
    keywords = {flag.replace("-", "_") for flag in flags} - {"json", "quiet"}
    assert set(types.__annotations__) == keywords, "update noteshift/_options.py"
    assert keywords <= set(inspect.signature(function).parameters)
    assert all(f"    {keyword}: " in function.__doc__ for keyword in keywords)


def test_explain(command, sides):
    a, b = sides
    shift = noteshift.explain(a, b)
    assert shift.verdict == "shifted"
    assert (shift.findings[0]["label"], shift.findings[0]["more_in"]) == (
        "measles",
        "b",
    )
    assert unnamed(shift) == unnamed(command("explain a.csv b.csv --json", a=a, b=b))

    of_files = noteshift.explain("a.csv", Path("b.csv"), html="own.html")
    assert f"{of_files}\n" == command("explain a.csv b.csv --html its.html")
    assert (
        of_files.to_html()
        == Path("own.html").read_text()
        == Path("its.html").read_text()
    )


def test_explain_with_options(command, sides):
    a, b = sides
    options = {
        "adjust": ["site", "age"],
        "seed": 3,
        "k": 2,
        "alpha": 0.1,
        "no_group": True,
    }
    shift = noteshift.explain(a, b, selector="probe", score=b, findings=None, **options)
    flags = "--adjust site --adjust age --seed 3 --k 2 --alpha 0.1 --no-group --selector probe"
    assert unnamed(shift) == unnamed(
        command(f"explain a.csv b.csv {flags} --score b.csv --json", a=a, b=b)
    )
    assert len(shift.to_dict()["scores"]) == len(b)


def test_trend_and_split(command, months):
    trend = noteshift.trend(months, by="quarter")
    assert unnamed(trend) == unnamed(
        command("trend n.csv --by quarter --json", n=months)
    )
    row = trend.to_pandas().loc[0]
    assert (row.label, row.onset, row.before) == ("measles", "2023-Q3", 0)
    shift = noteshift.explain(months, split="date=2023-07")
    assert shift.to_dict() == command("explain n.csv --split date=2023-07 --json")


def test_impact(command):
    a, b = ward(300, 1), ward(300, 2).drop(columns="admitted")
    b.loc[::2, "text"] += FOOTER
    a, b = (side.assign(risk=risk(side.text)) for side in (a, b))
    harm = noteshift.impact(a, b, prediction="risk", label="admitted", resamples=100)
    flags = "--prediction risk --label admitted --resamples 100"
    assert harm.to_dict() == command(f"impact a.csv b.csv {flags} --json", a=a, b=b)
    assert harm.verdict == "hurt"
    assert "Tick if any" in harm.causes[0]["label"]
    assert (
        harm.to_pandas().loc[0, "harm_auroc"]
        == harm.causes[0]["harm"]["auroc"]["value"]
    )


def test_monitor(command, months):
    past, broken = months[months.date < "2023-07"], ward(60, 13, month="2023-07")
    broken.loc[:40, "text"] = None
    with pytest.warns(noteshift.InputWarning, match="history is short"):
        assert "360 rows in 6 months" in str(monitor.init("own", past))
    command("monitor init its past.csv", past=past)
    check = monitor.check("own", broken)
    assert check.to_dict() == command("monitor check its new.csv --json", 3, new=broken)
    assert list(check.to_pandas().about) == ["feed"]

    alert = check.alerts[0]["id"]
    for answer, status in [
        (monitor.mute, "muted"),
        (monitor.unmute, "open"),
        (monitor.accept, "accepted"),
    ]:
        assert answer("own", alert).alerts[0]["status"] == status
    assert monitor.report("own").to_dict() == command("monitor report own --json")


def test_gem(command):
    Path("I10gem.txt").write_text(
        "R6521 78552 10111\nR6521 99592 10112\nF329 311 10000\n"
    )
    mapped = gem.map("I10gem.txt", ["R65.21", "Z99", "F329"], digits=3)
    assert mapped.to_dict() == command(
        "gem map I10gem.txt R65.21 Z99 F329 --digits 3 --json"
    )
    assert gem.map("I10gem.txt", "R65.21").to_dict()[0]["options"] == [
        ["78552", "99592"]
    ]
    types = (
        gem.map("I10gem.txt", [None, "--json", float("nan"), "F329"]).to_pandas().type
    )
    assert list(types == "unknown") == [True, True, True, False]
    assert gem.stats("I10gem.txt").to_dict() == command("gem stats I10gem.txt --json")
    assert gem.stats("I10gem.txt").to_pandas().codes.sum() == 2
    assert gem.map("I10gem.txt", []).to_dict() == []
    with pytest.raises(TypeError, match="zeros"):
        gem.map("I10gem.txt", [38.0])


def test_the_installed_command_has_its_statuses_and_dies_of_ctrl_c(command, sides):
    assert command("--version") == f"noteshift {noteshift.__version__}\n"
    command("explain absent.csv a.csv", 2, a=sides[0])
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        line = (
            f"embed a.csv --out a.parquet --no-cache --embed-model m --embed-url {url}"
        )
        with subprocess.Popen([COMMAND, *line.split()]) as embed, server.accept()[0]:
            embed.send_signal(signal.SIGINT)
            assert embed.wait() == -signal.SIGINT
    assert os.listdir() == ["a.csv"]


def test_the_module_needs_only_the_c_library():
    assert ".abi3." in noteshift._native.__file__
    linked = subprocess.check_output(["ldd", noteshift._native.__file__], text=True)
    assert set(re.findall(r"^\s*lib(\w+)\.so", linked, re.MULTILINE)) <= {
        "c",
        "m",
        "gcc_s",
        "dl",
        "pthread",
        "rt",
    }
