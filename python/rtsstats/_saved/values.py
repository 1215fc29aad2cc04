"""Saved samples and tables, held against the types that the manifest gives."""

import re
import reprlib
from decimal import Decimal
from typing import Any

from .._api.stats import FORMAT_VERSION
from .._api.table import Row, Table
from .._generated.fields import REQUIRED, TABLES
from ..abi._descriptors import fields

Sample = dict[str, Any]
Kinds = dict[str, type]

#: The type of each value of a sample, by its name in CSV.
SAMPLE: Kinds = {
    **{field.flat_name: str if field.kind == "code" else int for field in fields()},
    **dict.fromkeys(["format_version", "missed", "exit_status"], int),
    **dict.fromkeys(["runtime_version", "name", "command"], str),
    "partial": bool,
}
CODES = {field.flat_name for field in fields() if field.kind == "code"}
#: No spreadsheet keeps the 19 digits of the date.
DATE = "sampled_unix_ns"

_DECIMAL = re.compile(r"-?\d{1,20}([.,]\d{1,20})?(e\+?\d{1,3})?", re.IGNORECASE)
_WORDS = {int: "an integer of up to 64 bits", float: "a number", str: "text", bool: "true or false"}


def is_rough(text: str) -> bool:
    """Whether a spreadsheet has dropped digits of a number, as in 1.2E+09."""
    number = _DECIMAL.fullmatch(text) and Decimal(text.replace(",", "."))
    return isinstance(number, Decimal) and int(number.as_tuple().exponent) > 0


def integer(name: str, text: str) -> int:
    """Also as a spreadsheet or pandas writes one: 12.00, or 1.2E+01."""
    number = Decimal(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
    could_be_thousands = re.fullmatch(r"-?\d{1,3}[.,]\d{3}", text)
    if number is None or could_be_thousands or number != int(number) or abs(number) >= 2**64:
        raise ValueError(f"{name} is not {_WORDS[int]} in plain digits: {text:.30}")
    if is_rough(text) and name != DATE:
        raise ValueError(
            f"{name} has lost digits, as happens in a spreadsheet: it is {text}. "
            "Use the file that rtsstats wrote"
        )
    return int(number)


def checked(kind: type, name: str, value: Any) -> Any:
    """The value, if it is absent or of this type. Here and below, damage raises ValueError."""
    is_whole = type(value) is int and abs(value) < 2**64
    if value is None or (is_whole if kind is int else type(value) is kind):
        return value
    if kind is int and type(value) is float:
        return integer(name, repr(value))
    if kind is float and is_whole:
        return float(value)
    raise ValueError(f"{name} is not {_WORDS[kind]}: {reprlib.repr(value)}")


def check_version(saved: dict[str, Any]) -> None:
    """Refuse what another program wrote, or a release with another format."""
    if (version := saved.get("format_version")) is None:
        raise ValueError("it has no format_version, so rtsstats did not write it")
    if version != FORMAT_VERSION:
        raise ValueError(f"its format_version is {reprlib.repr(version)}, and only 1 can be read")


def sample_of(saved: dict[str, Any]) -> Sample:
    """The sample in an object of JSON, which this changes."""
    check_version(saved)
    if "counters" in saved:
        raise ValueError("it has ticky counters, which `rtsstats ticky` reads")
    if isinstance(saved.get("gc"), dict):
        saved |= {f"last_gc_{name}": value for name, value in saved.pop("gc").items()}
    for name, value in saved.items():
        if value is not None and name in SAMPLE:
            saved[name] = checked(SAMPLE[name], name, value)
    return saved


def kinds_of(table: Any) -> tuple[Kinds, Kinds]:
    """The types of a table's summary values, and those of its columns."""
    if not table:
        raise ValueError("it names no table, so rtsstats did not write it: remove the line")
    if not isinstance(table, str) or table not in TABLES:
        raise ValueError(f"this rtsstats knows no table {reprlib.repr(table)}: upgrade it")
    return TABLES[table]


def row_of(table: str, kinds: Kinds, values: Any) -> Row:
    """A row or a summary, with each value that this release knows. A later release's are kept."""
    if not isinstance(values, dict):
        raise ValueError("a row is not an object")
    row = {name: checked(kind, name, values.get(name)) for name, kind in kinds.items()}
    for name in REQUIRED[table]:
        if name in kinds and row[name] is None:
            raise ValueError(f"{name} is {'empty' if name in values else 'missing'}")
    return row | {name: value for name, value in values.items() if name not in kinds}


def table_of(saved: dict[str, Any]) -> Table:
    """The table in an object of JSON, which this changes."""
    check_version(saved)
    name, rows = saved["table"], saved.pop("rows", None)
    summary_kinds, column_kinds = kinds_of(name)
    if not isinstance(rows, list):
        raise ValueError("the table has no list of rows")
    del saved["format_version"]
    rows = [row_of(name, column_kinds, row) for row in rows]
    return Table(row_of(name, summary_kinds, saved), rows)
