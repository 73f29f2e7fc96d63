"""Maps codes between ICD-9 and ICD-10 with CMS's General Equivalence Mappings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from noteshift._call import Call
from noteshift._cells import is_missing
from noteshift._keywords import documented, text
from noteshift._results import Record, Result

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from noteshift import _options
    from noteshift._options import Path

__all__ = ["TableStats", "Translations", "map", "stats"]


class Translations(Result):
    """Each code's options. Its JSON is a list, and its table has a row for each code."""

    _columns = "code type options standing stand_ins stand_in_options problem"

    def _items(self) -> list[Record]:
        return list(self.to_dict())


class TableStats(Result):
    """A table's source codes by mapping type. Its table has a row for each type."""

    _columns = "type codes"

    def _items(self) -> list[Record]:
        counts = self.to_dict()["types"]
        return [{"type": name, "codes": count} for name, count in counts.items()]


@documented("gem map")
def map(
    gem_file: Path, codes: str | Iterable[Any], **options: Unpack[_options.Gem]
) -> Translations:
    """The options of each code, in order. A missing code has the type `unknown`.

    Codes are strings, with or without their dots. A number is refused, since it has lost
    its zeros: 038.0 and 38 are the same number.
    """
    given = codes.to_pylist() if hasattr(codes, "to_pylist") else codes
    texts = [_code(code) for code in ([given] if isinstance(given, str) else given)]
    call = Call("gem map", options)
    return Translations(*call.run([text("gem_file", gem_file), *texts], False))


@documented("gem stats")
def stats(gem_file: Path, **options: Unpack[_options.Gem]) -> TableStats:
    """Counts a table's source codes by mapping type."""
    return TableStats(
        *Call("gem stats", options).run([text("gem_file", gem_file)], False)
    )


def _code(code: object) -> str:
    if isinstance(code, str):
        return code
    if is_missing(code):
        return ""
    raise TypeError(
        f"a code must be a string, not {type(code).__name__}; read the column as text, "
        "so that it keeps its zeros"
    )
