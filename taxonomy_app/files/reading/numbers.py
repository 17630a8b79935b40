"""Numbers as people write them: with either decimal mark, groups of thousands, a currency or a unit."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from taxonomy_app.files.reading.table import Column, Table

CURRENCIES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_NUMBER = re.compile(
    r"""(?P<before>[A-Z]{0,2}[$€£¥₹]|[A-Z]{3}(?=\ ))?\ ?
    (?P<sign>[-+−]?)(?P<digits>[0-9](?:[0-9.,'’\ ]*[0-9])?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]{1,3})?
    \ ?(?P<after>[$€£¥₹%"]|°?[^\W\d]{1,6})?""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"\d*|\d{1,3}([.,'’ ]\d{2,3})*[.,'’ ]\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True, eq=False)
class Numbers:
    per_value: Floats  # NaN where a text is no number, or has another unit than most
    per_row: Floats
    unit: str


def is_numeric(column: Column) -> bool:
    """Whether most of a sample of its texts are numbers."""
    sample = column.sample(100)
    return 2 * sum(_match(text) is not None for text in sample) >= len(sample) > 0


def numbers_in(column: Column, table: Table, whole: bool = False) -> Numbers:
    """`whole` says that the column counts something, so that 1.200 is more likely twelve hundred."""
    found = [_match(text) for text in column.values]
    marks = [_decimal_mark(match["digits"]) if match and match[0] not in table.typed else "" for match in found]
    meant = {"": ".", "?": _unclear_mark(column, table, marks, whole) if "?" in marks else ""}
    units = [match["before"] or match["after"] or "" if match else "" for match in found]
    unit = next((unit for unit, _ in Counter(filter(None, units)).most_common(1)), "")
    per_value = np.array(
        [
            _value(match, meant.get(mark, mark)) if match and own.lower() in ("", unit.lower()) else np.nan
            for match, mark, own in zip(found, marks, units, strict=True)
        ]
    )
    if unit and (2 * units.count(unit) < len(found) - found.count(None) or (whole and unit in "kKmM")):
        per_value[[bool(own) for own in units]], unit = np.nan, ""  # as "3XL" among sizes, or "1.2K" among counts
    return Numbers(per_value, per_value[column.codes], CURRENCIES.get(unit, unit))


def needed_numbers(table: Table, column: Column, *, whole: bool = False) -> Floats:
    """Per row, after skipping those without a number. What is `whole` cannot be negative either."""
    numbers = numbers_in(column, table, whole).per_row
    bad = np.isnan(numbers) | (whole & (numbers < 0))
    if bad.any():
        example = column.values[column.codes[bad][0]][:40]
        problem = f"is “{example}”, which is not a {'count' if whole else 'number'}" if example else "is empty"
        table.skip(bad, f"Its “{column.name}” {problem}{', or the like' if bad.sum() > 1 and example else ''}.")
    return numbers[~bad]


def spelled(number: float) -> str:
    return f"{number:.15g}"


def _match(text: str) -> re.Match[str] | None:
    return (
        _NUMBER.fullmatch(text if text.isascii() else unicodedata.normalize("NFKC", text)) if len(text) < 40 else None
    )


def _decimal_mark(digits: str) -> str:
    """The mark that these digits prove: none if they have no mark, and "?" for the likes of 1,234."""
    marks = [character for character in digits if character in ".,"]
    if not marks:
        return ""
    if marks.count(marks[-1]) > 1:
        return _OTHER_MARK[marks[-1]]
    return "?" if _EITHER_WAY.fullmatch(digits) else marks[-1]


def _unclear_mark(column: Column, table: Table, marks: list[str], whole: bool) -> str:
    """The decimal mark for the likes of 1,234: as chosen, or as the column's other numbers prove, or a noted guess."""
    if table.options.decimal:
        return table.options.decimal
    if "." in marks or "," in marks:
        return max(".,", key=marks.count)
    example = column.values[marks.index("?")]
    used = "," if "," in example else "."
    typed = bool(table.options.encoding and not table.options.separator)  # JSON and XML write a decimal point
    mark = "," if used == "," and table.options.separator == ";" else "."
    if whole and not typed:
        mark = _OTHER_MARK[used]
    if whole or not typed or used == ",":
        meaning = "a decimal mark" if mark == used else "a mark of thousands"
        table.account.note(f"In “{column.name}”, the “{used}” of {example} was read as {meaning}. See “Decimal mark”.")
    return mark


def _value(match: re.Match[str], mark: str) -> float:
    integer, _, fraction = match["digits"].partition(mark)
    if not _GROUPED.fullmatch(integer) or not (fraction or "0").isdigit():
        return np.nan
    number = float(f"0{re.sub('[^0-9]', '', integer)}.{fraction}{match['exponent'] or ''}")
    if number > 1e18:
        return np.nan
    return -number if match["sign"] in ("-", "−") else number
