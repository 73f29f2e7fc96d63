"""The user's encoders, models and arrays."""

import math
from array import array
from collections.abc import Callable, Iterable, Sized
from typing import Any, NamedTuple

from noteshift._cells import Cells, is_missing
from noteshift._native import Error


class Matrix(NamedTuple):
    """Rows of numbers, end to end."""

    rows: int
    width: int
    doubles: bytes


class Function(NamedTuple):
    """A function from texts to a row for each, with the class of each number if it says."""

    name: str
    classes: list[str]
    call: Callable[[list[str]], Matrix]


def encoder(given: Any) -> Function | None:
    """None if `given` is no function and no model, and so may be an array."""
    if _is_array(given):
        return None
    call = getattr(given, "encode", None) or getattr(given, "transform", given)
    if not callable(call):
        raise TypeError(
            "`encoder` must be a name, an array of embeddings or a function from texts "
            f"to vectors, not {type(given).__name__}"
        )
    return Function(_name(call), [], lambda texts: matrix(call(texts), "the encoder"))


def model(given: Any) -> Function:
    """A scikit-learn classifier, one of its methods, or any function."""
    call = getattr(given, "predict_proba", None)
    call = call or getattr(given, "decision_function", given)
    if not callable(call):
        raise TypeError(
            "`model` must have predict_proba, or be a function from texts to scores, "
            f"not {type(given).__name__}"
        )
    owner = getattr(call, "__self__", given)
    classes = Cells().of(getattr(given, "classes_", getattr(owner, "classes_", [])))
    names = [name for name in classes if isinstance(name, str)]
    return Function(_name(call), names, lambda texts: matrix(call(texts), "the model"))


def matrices(given: Any, argument: str) -> list[Matrix]:
    """One array, or a pair of them."""
    first = given[0] if isinstance(given, (list, tuple)) and len(given) == 2 else None
    is_pair = _is_array(first) and any(map(_is_array, _dense(first)))
    return [matrix(own, f"`{argument}`") for own in (given if is_pair else [given])]


def matrix(given: Any, source: str) -> Matrix:
    """A bare number is a row of one, and a missing row is one of NaN."""
    if not _is_array(given):
        raise TypeError(f"{source} must give an array, not {type(given).__name__}")
    given = _dense(given)
    if getattr(given, "ndim", 0) == 2 and given.dtype.kind in "fiub":
        rows, width = given.shape
        return Matrix(rows, width, given.astype("float64", copy=False).tobytes())
    try:
        each = [_row(row) for row in given]
    except TypeError:
        raise TypeError(
            f"{source} must give a flat row of numbers for each text"
        ) from None
    widths = {len(row) for row in each if row is not None} or {1}
    if len(widths) > 1:
        raise Error(f"{source} gave rows of {min(widths)} and of {max(widths)} numbers")
    missing = array("d", [math.nan] * max(widths))
    doubles = b"".join(missing if row is None else row for row in each)
    return Matrix(len(each), max(widths), doubles)


def _row(row: Any) -> "array[float] | None":
    if _is_array(row):
        return array("d", row.tolist() if hasattr(row, "tolist") else list(row))
    return None if is_missing(row) else array("d", [row])


def _is_array(value: object) -> bool:
    if hasattr(value, "ndim"):
        return bool(value.ndim)
    is_sequence = isinstance(value, Iterable) and isinstance(value, Sized)
    is_model = callable(value) or hasattr(value, "fit")
    return is_sequence and not is_model and not isinstance(value, (str, bytes, dict))


def _dense(given: Any) -> Any:
    """NumPy's form of a sparse matrix, a tensor or a data frame."""
    if hasattr(given, "toarray"):
        return given.toarray()
    if hasattr(given, "detach"):
        return given.detach().cpu().double().numpy()
    if hasattr(given, "to_pylist"):
        return given.to_pylist()
    if hasattr(given, "columns"):
        return given.to_numpy()
    return given


def _name(call: object) -> str:
    """Never its repr, which could hold a key or a note."""
    owner = getattr(call, "__self__", None)
    if owner is not None:
        return type(owner).__name__
    return str(getattr(call, "__name__", type(call).__name__))
