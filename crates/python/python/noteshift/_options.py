"""The types of the keyword arguments, for editors and type checkers.

Their meanings and defaults are the command's, and a test holds these names to its flags.
"""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias, TypedDict

Path: TypeAlias = "str | os.PathLike[str]"
Names: TypeAlias = "str | Sequence[str]"
Notes: TypeAlias = Any
"""A pandas or Polars frame or series, an Arrow table, a list of strings, or a path."""
Encoder: TypeAlias = Any
"""A name, a function from texts to vectors, or an array with a row for each note."""


class _Common(TypedDict, total=False):
    seed: int
    text: str | None
    id: str | None
    part: str | None
    sheet: str | None
    encoding: str | None
    keep_markup: bool
    backslash_escapes: bool
    no_backslash_escapes: bool
    base64: bool
    group: str | None
    no_group: bool
    encoder: Encoder
    precision: str
    device: str
    max_tokens: int | None
    lowercase: bool | None
    prefix: str | None
    cache: "Path | None"
    no_cache: bool
    embed_url: str | None
    embed_model: str | None
    embed_context: int
    embed_batch: int


class _Search(_Common, total=False):
    demo: bool
    findings: int | None
    alpha: float
    html: "Path | None"


class _DateOrder(TypedDict, total=False):
    day_first: bool
    month_first: bool


class _Comparison(_Search, _DateOrder, total=False):
    share: bool
    adjust: Names
    segment: str | None


class _ReadyMade(TypedDict, total=False):
    embeddings: Any
    embedding_column: str | None


class Explain(_Comparison, _ReadyMade, total=False):
    split: str | None
    selector: str
    k: int
    score: Notes
    names: Sequence[str]
    llm_url: str | None
    llm_model: str | None
    llm_context: int
    llm_timeout: int


class Trend(_Comparison, total=False):
    date: str
    by: str | None
    keep_outliers: bool
    per_period: int | None


class Impact(_Search, _ReadyMade, total=False):
    prediction: Names
    label: Names
    threshold: float | Sequence[float] | None
    to_label: int | None
    labels_out: "Path | None"
    labels: "Path | None"
    no_findings: bool
    resamples: int
    label_kind: str | None
    separator: str
    missing_is_negative: bool


class MonitorInit(_Common, _DateOrder, total=False):
    date: str
    by: str
    false_alerts: float
    watch: Names
    segment: Names
    prediction: str | None
    label: str | None
    threshold: float | None


class MonitorOutputs(TypedDict, total=False):
    html: "Path | None"
    prometheus: "Path | None"


class Gem(TypedDict, total=False):
    table: str | None
    digits: int | str
