"""Excel and OpenDocument spreadsheets."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from algorithms.errors import Refused
from taxonomy_app.files.reading.grid import HEAD_ROWS, Row, fill_from_grid, find_header
from taxonomy_app.files.reading.limits import MAX_SHEET_CELLS, check_limit
from taxonomy_app.files.reading.numbers import spelled
from taxonomy_app.files.reading.table import Table
from taxonomy_app.files.reading.vocabulary import promise

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def check_dimensions(archive: ZipFile) -> None:
    """One stray cell in a sheet's far corner would have calamine allocate the whole rectangle."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                corner = _DIMENSION.search(sheet.read(4096))
            if corner:
                width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_limit(width * int(corner[2]), MAX_SHEET_CELLS, "cells in a sheet")


def read_workbook(table: Table, data: bytes, limit: int | None) -> Table:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in table.offer_sheets(names))
        sheet = max(sheets, key=lambda sheet: _promise(sheet, table.kind))
    except CalamineError as error:
        raise Refused(f"The workbook cannot be opened ({error}). Save it again, without a password.") from error
    table.choose_sheet(sheet.name)
    fill_from_grid(table, _rows(sheet, table.typed), limit)
    return table


def _promise(sheet: CalamineSheet, kind: str) -> tuple[bool, int, int]:
    header = find_header(list(islice(_rows(sheet, set()), HEAD_ROWS)), kind, 0)
    return *promise(kind, sheet.name, header.names), sheet.height


def _rows(sheet: CalamineSheet, typed: set[str]) -> Iterator[Row]:
    def text(cell: Any) -> str:
        if not isinstance(cell, float):
            return str(cell)
        if cell.is_integer():
            return str(int(cell))  # in full, because it may be an id
        typed.add(spelled(cell))
        return spelled(cell)

    return (list(map(text, row)) for row in (sheet.iter_rows() if sheet.height else ()))
