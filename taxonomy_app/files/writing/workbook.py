"""The Excel workbook: tree, products, coverage and changes."""

from itertools import chain, count, islice
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from taxonomy_app.files.writing import listings
from taxonomy_app.files.writing.export import Export
from taxonomy_app.files.writing.tables import Cells

SHEET_ROWS = 1_048_575  # below the header. XlsxWriter would drop the rest without a word
_WIDE = ("name", "title", "search", "best_category")


def write_workbook(file: IO[bytes], export: Export) -> None:
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        _add_sheets(workbook, "Tree", listings.categories(export))
        _add_sheets(workbook, "Products", listings.products(export))
        if len(export.sets):
            _add_sheets(workbook, "Coverage", listings.coverage(export))
        if export.baseline:
            _add_sheets(workbook, "Changes", listings.changes(export.baseline.diff))
        export.progress("Packing the workbook", 0)


def _add_sheets(workbook: Workbook, name: str, listing: listings.Listing) -> None:
    rows = iter(listing.rows)
    for number in count(1):
        first = list(islice(rows, 1))
        if number > 1 and not first:
            return
        sheet = workbook.add_worksheet(name if number == 1 else f"{name} {number}")
        sheet.write_row(0, 0, listing.header, workbook.add_format({"bold": True, "bottom": 1}))
        for column, title in enumerate(listing.header):
            sheet.set_column(column, column, 50 if title in _WIDE or title.endswith("path") else 18)
        sheet.freeze_panes(1, 0)
        place = 0
        for place, cells in enumerate(islice(chain(first, rows), SHEET_ROWS), 1):
            _write_row(sheet, place, cells)
        sheet.autofilter(0, 0, place, len(listing.header) - 1)


def _write_row(sheet: Worksheet, row: int, cells: Cells) -> None:
    """Text is written as text: XlsxWriter's own `write` would make a formula of =1+1."""
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            sheet.write_number(row, column, cell)
        elif cell.startswith("<r>"):  # which XlsxWriter takes for its own markup, unless it comes in pieces
            sheet.write_rich_string(row, column, *cell[:2], cell[2:])
        elif cell:
            sheet.write_string(row, column, cell)
