"""Keyword arguments as the command's flags, which the compiled part lists."""

import difflib
import functools
import inspect
import numbers
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from noteshift import _native

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Flag(NamedTuple):
    """`kind` is switch, single, pair or repeated."""

    keyword: str
    kind: str
    help: str
    default: str
    heading: str


@functools.cache
def flags(subcommand: str) -> dict[str, Flag]:
    """The flags of a subcommand, such as "monitor init", by keyword."""
    return {own[0]: Flag(*own) for own in _native.flags(subcommand.split())}


def arguments(subcommand: str, options: Mapping[str, object]) -> list[str]:
    """The command line of these options. None leaves an option at its default."""
    known, line = flags(subcommand), []
    for keyword, value in options.items():
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, n=1)
            hint = f"; did you mean `{near[0]}`?" if near else ""
            raise TypeError(f"`{subcommand}` has no option `{keyword}`{hint}")
        if value is not None:
            line += _spelled(known[keyword], value)
    return line


def _spelled(flag: Flag, value: object) -> list[str]:
    name = "--" + flag.keyword.replace("_", "-")
    if flag.kind == "switch":
        if value not in (True, False):
            raise TypeError(f"`{flag.keyword}` must be True or False")
        return [name] if value else []
    if (
        flag.kind != "single"
        and isinstance(value, Iterable)
        and not isinstance(value, str)
    ):
        texts = [text(flag.keyword, item) for item in value]
    else:
        texts = [text(flag.keyword, value)]
    if flag.kind != "pair":
        return [f"{name}={own}" for own in texts]
    if len(texts) != 2:
        raise TypeError(
            f"`{flag.keyword}` must be a pair, with one value for each side"
        )
    return [name, *texts]


def text(keyword: str, value: object) -> str:
    """One value, as it would be typed."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, numbers.Number):
        return str(value)
    raise TypeError(
        f"`{keyword}` takes a name, a number or a path, not {type(value).__name__}"
    )


def documented(subcommand: str) -> Callable[[_Function], _Function]:
    """Lists a subcommand's flags in a function's docstring and signature."""

    def describe(flag: Flag) -> str:
        has_default = flag.default and flag.kind != "switch"
        default = f" [default: {flag.default}]" if has_default else ""
        line = f"{flag.keyword}: {flag.help}{default}"
        return textwrap.fill(
            line, 88, initial_indent=" " * 4, subsequent_indent=" " * 8
        )

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        added = [
            flag
            for flag in flags(subcommand).values()
            if flag.keyword not in signature.parameters
        ]
        heading = f"Options, as for `noteshift {subcommand}`:"
        lines = [inspect.cleandoc(function.__doc__ or ""), "", heading]
        function.__doc__ = "\n".join(lines + [describe(flag) for flag in added])
        only = inspect.Parameter.KEYWORD_ONLY
        own += [inspect.Parameter(flag.keyword, only, default=None) for flag in added]
        vars(function)["__signature__"] = signature.replace(parameters=own)
        return function

    return decorate
