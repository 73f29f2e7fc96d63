"""Bad input, exceptions and Ctrl-C."""

import multiprocessing
import os
import signal
import socket
import threading
import traceback

import noteshift
import numpy as np
import pytest
from conftest import letters
from noteshift import Error, monitor


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"txet": "note"}, TypeError, "did you mean `text`"),
        ({"json": True}, TypeError, "no option `json`"),
        ({"no_group": "no"}, TypeError, "True or False"),
        ({"segment": ["site"]}, TypeError, "`segment` takes a name"),
        ({"names": "ab"}, TypeError, "pair"),
        (
            {"text": "--note"},
            Error,
            "frame a has no column `--note`; its columns are `id`, `text`",
        ),
        ({"k": -1}, Error, "invalid value '-1' for `k=`"),
        ({"alpha": float("nan")}, Error, "alpha"),
        ({"selector": "best"}, Error, "possible values: mean-diff"),
        (
            {"group": "site", "no_group": True},
            Error,
            "`group=` cannot be used with `no_group=True`",
        ),
        ({"day_first": True, "month_first": True}, Error, "cannot be used with"),
        ({"b": None}, Error, "not provided: `b`"),
        ({"b": 7}, TypeError, "`b` must be a data frame"),
        ({"b": []}, Error, r"side B \(list b\) has no notes"),
        ({"b": [{"text": "Aged"}]}, Error, "`text` of list b holds dicts"),
        ({"b": [["Aged", "9"]]}, Error, "holds lists"),
        ({"b": [b"Aged \xff"]}, Error, "not UTF-8"),
        ({"b": {"text": ["Aged"], "id": [1, 2]}}, Error, "differ in length"),
        ({"b": "Aged 9, with a rash."}, FileNotFoundError, "`b` is a string"),
        ({"b": "absent.csv"}, FileNotFoundError, "absent.csv"),
        ({"html": "absent/page.html"}, FileNotFoundError, "its folder does not exist"),
        ({"encoder": "org/model"}, Error, "give a function"),
        ({"encoder": 7}, TypeError, "`encoder` must be"),
        ({"encoder": letters, "max_tokens": 9}, Error, "`max_tokens=` cannot go with"),
        ({"encoder": lambda texts: None}, TypeError, "must give an array"),
        ({"encoder": lambda texts: texts}, TypeError, "row of numbers"),
        ({"encoder": lambda texts: np.ones((len(texts), 2, 2))}, TypeError, "flat row"),
        (
            {"encoder": lambda texts: letters(texts[1:])},
            Error,
            "159 rows for 160 texts",
        ),
        (
            {"encoder": lambda texts: [[1] * len(text) for text in texts]},
            Error,
            "gave rows of",
        ),
        ({"encoder": lambda texts: np.ones((len(texts), 0))}, Error, "no numbers"),
        (
            {"encoder": lambda texts: np.full((len(texts), 2), np.inf)},
            Error,
            "row 1 of side A",
        ),
        ({"encoder": np.ones((80, 2))}, Error, "expected 160 rows"),
        ({"encoder": (np.ones((80, 2)), np.ones((80, 3)))}, Error, "has 3 numbers"),
        ({"embedding_column": "absent"}, Error, "`absent`"),
    ],
)
def test_bad_input_names_its_cause_and_quotes_no_note(sides, options, kind, message):
    with pytest.raises(kind, match=message) as raised:
        noteshift.explain(**{"a": sides[0], "b": sides[1], **options})
    assert "Aged" not in str(raised.value)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (None, "`prediction=`"),
        (lambda texts: [None] * len(texts), "NaN"),
        (lambda texts: np.ones((len(texts), 3)), "gives 3 scores for a note"),
    ],
)
def test_a_bad_model_is_refused(sides, model, message):
    with pytest.raises(Error, match=message):
        noteshift.impact(*sides, model=model, label="admitted")


@pytest.mark.parametrize(
    "fault", [ValueError("--text"), KeyboardInterrupt(), SystemExit(4)]
)
@pytest.mark.parametrize("keyword", ["encoder", "model", "progress"])
def test_an_exception_in_a_callable_comes_back_as_it_was(sides, keyword, fault):
    def failing(*arguments):
        assert threading.current_thread() is threading.main_thread()
        raise fault

    options = {
        "prediction": "age",
        "threshold": 50,
        "label": "admitted",
        keyword: failing,
    }
    with pytest.raises(type(fault)) as raised:
        noteshift.impact(*sides, **options)
    assert raised.value is fault
    assert traceback.extract_tb(fault.__traceback__)[-1].name == "failing"


def test_other_threads_run_during_a_call_and_ctrl_c_ends_it(tmp_path, months):
    """The server never answers, so only the signal can end the call."""
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with socket.create_server(("127.0.0.1", 0)) as server:
        held = []

        def interrupt():
            held.append(server.accept()[0])
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        with pytest.raises(KeyboardInterrupt):
            monitor.init(
                tmp_path, months, embed_url=url, embed_model="m", no_cache=True
            )
        held[0].close()
    # This waits for the cancelled call's lock, and is refused if that saved a monitor.
    assert "720 rows" in str(monitor.init(tmp_path, months))


def verdict(sides):
    return noteshift.explain(*sides).verdict


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_call_it_too(sides):
    assert verdict(sides) == "shifted"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(verdict, [sides]).get(timeout=120) == "shifted"
