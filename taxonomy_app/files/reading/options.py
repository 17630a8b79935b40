"""What a user can say about how to read a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from algorithms.errors import Refused
from taxonomy_app.files.reading.platforms import PLATFORMS

NO_HEADER = -1
LABELS = {
    "platform": "Exported from",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Column separator",
    "quoting": "Quotes",
    "header_row": "Header row",
    "decimal": "Decimal mark",
    "date_order": "Dates",
    "level_separator": "Between the levels of a path",
    "branch_separator": "Between a product’s categories",
}
CHOICES: dict[str, dict[str, str]] = {
    "platform": {name: platform.label for name, platform in PLATFORMS.items()},
    "encoding": {
        "utf_8": "UTF-8",
        "utf_16": "UTF-16",
        "utf_16_le": "UTF-16 without a byte-order mark",
        "cp1252": "Western (Windows-1252)",
        "latin_1": "Western (Latin-1)",
        "mac_roman": "Western (Mac)",
        "cp1250": "Central European (Windows-1250)",
        "cp1251": "Cyrillic (Windows-1251)",
        "cp1253": "Greek (Windows-1253)",
        "cp1254": "Turkish (Windows-1254)",
        "cp1255": "Hebrew (Windows-1255)",
        "cp1256": "Arabic (Windows-1256)",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Simplified Chinese (GB 18030)",
        "cp950": "Traditional Chinese (Big5)",
        "cp949": "Korean (Windows-949)",
    },
    "separator": {
        "tab": "Tab",
        ";": "Semicolon",
        ",": "Comma",
        "|": "Bar",
        "count": "The space after a count (12 red shoes)",
        "none": "None: one column",
    },
    "quoting": {"double": 'Doubled ("")', "backslash": 'After a backslash (\\")', "none": "Ordinary characters"},
    "decimal": {".": "Point (1,234.5)", ",": "Comma (1.234,5)"},
    "date_order": {"day-first": "Day first (31/01/2025)", "month-first": "Month first (01/31/2025)"},
    "level_separator": {
        ">": "Men > Boots",
        "/": "Men / Boots",
        "|": "Men | Boots",
        "›": "Men › Boots",
        "»": "Men » Boots",
        "::": "Men :: Boots",
        "list": "A JSON list is one path",
        "none": "None: one level",
    },
    "branch_separator": {",": "Comma", "|": "Bar", ";": "Semicolon", "none": "None: one category"},
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Whatever is left empty is guessed from the file."""

    platform: str = ""
    sheet: str = ""  # of a workbook, or a file in a zip archive
    encoding: str = ""
    separator: str = ""
    quoting: str = ""
    header_row: int = 0  # from 1, or NO_HEADER
    decimal: str = ""
    date_order: str = ""
    level_separator: str = ""
    branch_separator: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # column name -> role

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in ("", *choices):
                raise Refused(f"“{LABELS[name]}” must be one of {' '.join(choices)}, not “{value}”.")
        if not isinstance(self.header_row, int) or not NO_HEADER <= self.header_row <= 10_000:
            raise Refused(f"“Header row” must be a row number up to 10,000, or {NO_HEADER} for none.")
        if not isinstance(self.columns, dict) or not all(isinstance(role, str) for role in self.columns.values()):
            raise Refused("“columns” must give a role for each column name.")

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Options:
        return cls(**{declared.name: values[declared.name] for declared in fields(cls) if values.get(declared.name)})

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def remembered(self) -> Options:
        """What the columns mean holds for the next export. How this one happened to be saved may not."""
        return replace(self, sheet="", encoding="", separator="", quoting="", header_row=0, decimal="", date_order="")
