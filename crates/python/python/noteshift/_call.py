"""From a function's arguments to the compiled part, and back."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from noteshift import _frames, _keywords, _models, _native, _progress
from noteshift._cells import InputWarning

_ENCODER_HEADINGS = ("Encoder", "Ready-made")


@dataclass
class Request:
    """A subcommand, with what its flags cannot carry."""

    words: list[str]
    arguments: list[str] = field(default_factory=list)
    frames: dict[str, object] = field(default_factory=dict)
    encoder: _models.Function | None = None
    embeddings: list[_models.Matrix] = field(default_factory=list)
    model: _models.Function | None = None


class Call:
    """Gathers a request, and runs it."""

    def __init__(self, subcommand: str, options: Mapping[str, Any]) -> None:
        self._subcommand = subcommand
        self.options = dict(options)
        self.request = Request(subcommand.split())

    def notes(self, argument: str, notes: Any) -> str | None:
        """The name by which the subcommand is to read `notes`."""
        if isinstance(notes, str) and " " in notes and not os.path.exists(notes):
            # It may be a note, which no message quotes.
            raise FileNotFoundError(
                f"`{argument}` is a string, and no file has that path; give texts as a list"
            )
        if notes is None or _is_path(notes):
            return None if notes is None else os.fsdecode(notes)
        name, table = _frames.table(notes, argument, self.options.get("text") or "text")
        self.request.frames[name] = table
        return name

    def take_encoder(self, *inputs: Any) -> None:
        """Takes from the options any encoder or embeddings that are in memory."""
        options, request = self.options, self.request
        flags = _keywords.flags(self._subcommand)
        encoder, embeddings = options.get("encoder"), options.get("embeddings")
        column = (
            options.get("embedding_column") if "embedding_column" in flags else None
        )
        frames = [
            notes for notes in inputs if notes is not None and not _is_path(notes)
        ]
        if encoder is not None and not _is_path(encoder):
            taken = "encoder"
            request.encoder = _models.encoder(encoder)
            if request.encoder is None:
                request.embeddings = _models.matrices(encoder, taken)
        elif (
            embeddings is not None
            and "embeddings" in flags
            and not _are_paths(embeddings)
        ):
            taken = "embeddings"
            request.embeddings = _models.matrices(embeddings, taken)
        elif column is not None and embeddings is None and frames:
            taken = "embedding_column"
            request.embeddings = [
                _vectors(notes, column) for notes in inputs if notes is not None
            ]
        else:
            return
        del options[taken]
        for keyword, flag in flags.items():
            is_rival = (
                flag.heading.startswith(_ENCODER_HEADINGS) and keyword != "no_cache"
            )
            if is_rival and options.get(keyword) is not None:
                raise _native.Error(f"`{keyword}=` cannot go with your own `{taken}=`")

    def run(
        self, positionals: Iterable[str | None], progress: bool | _progress.Tick | None
    ) -> tuple[str, str, str]:
        """The summary, the JSON and the page. Warnings point at the caller's caller."""
        flags = _keywords.arguments(self._subcommand, self.options)
        self.request.arguments = [
            *flags,
            "--",
            *(own for own in positionals if own is not None),
        ]
        with _progress.shown(progress) as tick:
            summary, json, page, doubts = _native.call(self.request, tick)
        for doubt in dict.fromkeys([*self._mended(), *doubts]):
            warnings.warn(doubt, InputWarning, stacklevel=3)
        return summary, json, page

    def _mended(self) -> list[str]:
        return [
            f"{count} values in `{column}` of {name} have surrogates, which are not "
            "text; a lone one was read as U+FFFD"
            for name, table in self.request.frames.items()
            if isinstance(table, _frames.Columns)
            for column, count in table.mended.items()
            if count
        ]


def _is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _are_paths(value: object) -> bool:
    return any(map(_is_path, value if isinstance(value, (list, tuple)) else [value]))


def _vectors(frame: Any, column: str) -> _models.Matrix:
    if column not in getattr(frame, "column_names", getattr(frame, "columns", ())):
        raise _native.Error(
            f"`embedding_column=` needs every side to be a frame with `{column}`"
        )
    return _models.matrix(frame[column], f"the column `{column}`")
