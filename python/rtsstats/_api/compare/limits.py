"""How much a field may grow."""

import re
from dataclasses import dataclass

from ..._native._ffi import ffi, lib
from ..._native.errors import InvalidError
from ..._native.text import decode, encode

_PERCENTAGE = re.compile(r"\+?([0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}) *%")


@dataclass(frozen=True, slots=True)
class Limit:
    """An exact fraction: of the old value if `is_relative`, and otherwise of the field's unit."""

    field: str
    numerator: int
    denominator: int
    is_relative: bool

    def is_exceeded(self, old: float, new: float) -> bool:
        allowed = self.numerator * (abs(old) if self.is_relative else 1)
        return (new - old) * self.denominator > allowed


def limit_of(name: str, amount: str | int) -> Limit:
    """From a field's name, and an amount such as "2%", "10MB" or 4096."""
    field = lib.rtss_field_find(encode(name.strip().lower()))
    if not field or field.kind == lib.RTSS_KIND_CODE:
        raise InvalidError(f"{name!r} is not a number that `rtsstats fields` lists")
    flat_name, text = decode(field.flat_name), str(amount).strip()
    if percentage := _PERCENTAGE.fullmatch(text):
        whole, _, decimals = percentage[1].partition(".")
        return Limit(flat_name, int(whole + decimals), 100 * 10 ** len(decimals), is_relative=True)
    # The units are those of `run --fail-if`. A bare 0.02 is refused, as it may be meant as 2%.
    condition = ffi.new("rtssi_condition *")
    fault = lib.rtssi_condition_parse(encode(f"{flat_name}>{text.removeprefix('+')}"), condition)
    if fault or not re.fullmatch(r"\+?([0-9]+|[0-9.]+ *[a-zA-Z]+)", text):
        raise InvalidError(
            f"{text!r} is no limit for {flat_name}: give a percentage such as 2%, a whole number, "
            "or an amount in a unit of the field, such as 10MB or 50ms"
        )
    return Limit(flat_name, *float(condition.limit).as_integer_ratio(), is_relative=False)
