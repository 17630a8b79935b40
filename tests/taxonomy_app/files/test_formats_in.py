"""However a table was saved, it reads the same."""

import csv
import gzip
import io
import json
import zipfile
from xml.sax.saxutils import escape

import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.errors import Refused
from taxonomy_app.files.reading import KINDS, File, Options, grid, limits, preview, read, sources
from tests.files import catalog_of, counts_of, places_of, reading, reasons, values_of

ROWS = [
    ["sku", "title", "price", "sales"],
    ["0042", 'Café table, 32" wide', "1234.5", "1200"],
    ["42", "Pots; pans €10", "19.99", "35"],
    ["7.50", "Guides\\", "7", "0"],
]


def saved(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return file.getvalue()


def old_workbook(rows):
    file, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for place, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(place, column, cell)
    book.save(file)
    return file.getvalue()


def open_document(rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return f'<table:table-cell office:value-type="{kind}"><text:p>{escape(str(value))}</text:p></table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(f"{name}.csv", data)
    return file.getvalue()


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
GERMAN = [ROWS[0], [*ROWS[1][:2], "1.234,5", "1.200"], [*ROWS[2][:2], "19,99", "35"], ROWS[3]]
TYPED = [ROWS[0], *([*row[:2], *map(float, row[2:])] for row in ROWS[1:])]
SPELLINGS = {
    "plain": saved(),
    "bom before sku": saved(encoding="utf-8-sig"),
    "utf-16 with tabs": saved(encoding="utf-16", delimiter="\t"),
    "windows-1252": saved(encoding="cp1252"),
    "old mac line ends": saved(lineterminator="\r"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "backslash dump": saved(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "decimal commas": saved(GERMAN, delimiter=";"),
    "upper case, reversed": saved([[name.upper() for name in ROWS[0][::-1]], *(row[::-1] for row in ROWS[1:])]),
    "titles and empty rows": saved([["Export"], ["Date", "2025-01-31"], [], *ROWS[:2], [], *ROWS[2:], [""] * 4]),
    "totals": saved([*ROWS, ["Total", "", "1261.49", "1235"]]),
    "two files joined": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "translated": saved([["Artikel\xa0Nr.", "Bezeichnung", "price", "Verkäufe"], *ROWS[1:]]),
    "aligned": b'sku   ,title   ,price  ,sales\n0042  ,"Caf\xc3\xa9 table, 32"" wide"  ,1234.5 ,1200\n'
    + saved(ROWS[2:]),
    "gzip": gzip.compress(saved()),
    "zip": zipped(notes="hello", export=saved()),
    "workbook": workbook(Notes=[["hello"]], Data=TYPED),
    "workbook of German text": workbook(Data=GERMAN),
    "xls": old_workbook(TYPED),
    "ods": open_document(TYPED),
    "zip in parts": zipped(export_1=saved(ROWS[:2]), export_2=saved([ROWS[0], *ROWS[2:]])),
    "xml": "".join(
        ["<?xml version='1.0'?><products>"]
        + [f"<product>{''.join(f'<{k}>{v}</{k}>' for k, v in record.items())}</product>" for record in RECORDS]
        + ["</products>"]
    ).encode(),
    "json": json.dumps({"total": 3, "products": RECORDS}).encode(),
    "json lines": "\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_catalog_reads_the_same_however_it_was_saved(spelling):
    catalog = catalog_of(SPELLINGS[spelling], "export")
    assert list(catalog.ids) == ["0042", "42", "7.50"]
    assert list(catalog.titles) == [row[1] for row in ROWS[1:]]
    assert catalog.popularity.tolist() == [1200, 35, 0]
    assert [attribute.numbers.tolist() for attribute in catalog.attributes] == [[7, 19.99, 1234.5]]


def test_valid_utf_8_is_never_taken_for_another_encoding():
    rows = "".join(f"AKNTS_{number};tshirts,goodies;Akeneo T-Shirt black;€10.00\n" for number in range(8))
    assert catalog_of(f"id;family;name;price\n{rows}").attribute("price").unit == "€"


def test_an_encoding_can_be_chosen_and_a_wrong_one_is_refused():
    data = "query,count\nżółw,3\n".encode("cp1250")
    assert counts_of(data, encoding="cp1250") == {"żółw": 3}
    with pytest.raises(Refused, match=r"file\.csv: The text is not in UTF-8"):
        counts_of(data, encoding="utf_8")


def test_commas_without_quotes_stay_in_their_text_and_are_noted():
    result = reading("catalog", "id,title,brand\n1,Pots, Pans,Alder\n2,Plain pot,Birch\n")
    assert result.value.titles == ["Pots, Pans", "Plain pot"]
    assert list(reasons(result, "note").values()) == [[2]]


def test_a_row_that_cannot_be_mended_is_skipped_with_its_number():
    result = reading("catalog", "id,title,brand\n1,Pots,Pans,Alder\n2,A plain pot,Birch\n")
    assert (result.value.ids, result.account.rows, result.account.skipped) == (["2"], 2, 1)
    assert list(reasons(result, "skipped").values()) == [[2]]


def test_a_stray_quote_does_not_swallow_the_rows_below():
    assert counts_of('query\tcount\n"red shoes\t3\nboots\t2\n') == {'"red shoes': 3, "boots": 2}
    with pytest.raises(Refused, match="Row 3 has a quote that is not closed"):
        catalog_of('id,title\n1,"Pots, Pans"\n2,"Cut short')


def test_ids_that_a_spreadsheet_retyped_are_noted():
    assert list(reasons(reading("catalog", "id,title\n1.23457E+12,Pot\n17,Pan\n"), "note").values()) == [[2]]


def test_nested_json_becomes_columns():
    records = [{"objectID": 7, "name": "Boot", "specs": {"colour": ["Red", "Blue"]}}, {"objectID": 8, "name": "Hat"}]
    assert values_of(catalog_of(json.dumps(records), "a.json"), "specs.colour") == {"7": ["Blue", "Red"], "8": []}


def test_the_preview_reads_only_the_top_and_shows_the_columns():
    rows = "".join(f"{number},Pot {number},x\n" for number in range(6_000))
    seen = preview("catalog", File("big.csv", f"id,title,description\n{rows}".encode()))
    assert (seen.partial, seen.reading.records) == (True, 5_000)
    assert [(column.role, column.remark) for column in seen.columns] == [
        ("id", ""),
        ("title", ""),
        ("ignore", "Free text"),
    ]


@pytest.mark.parametrize("opening", ["[", '{"total": 9000, "products": ['])
def test_the_preview_of_json_does_not_parse_past_the_top(opening):
    records = ", ".join(json.dumps({"id": number, "tags": ["a"]}) for number in range(5_001))
    seen = preview("catalog", File("big.json", f"{opening}{records}, not JSON".encode()))
    assert (seen.partial, seen.reading.records) == (True, 5_000)


def test_a_numeric_cell_is_certain_and_a_text_cell_is_not():
    counts = counts_of(workbook(Data=[["query", "count"], ["typed", 1.234], ["text", "1.200"]]))
    assert counts == {"typed": 1.234, "text": 1200}


def test_json_lists_of_one_kind_are_joined_and_others_are_named():
    grouped = {"Men": [{"id": "a"}], "Women": [{"id": "b"}]}
    assert places_of(json.dumps(grouped)) == {"a": {("Men",)}, "b": {("Women",)}}
    result = reading("catalog", json.dumps({"users": [{"email": "x"}], "products": RECORDS}))
    assert (result.records, list(reasons(result, "note"))) == (3, ["The list “products” was read, and not “users”."])


def test_the_preview_returns_a_problem_beside_the_columns_to_correct():
    file = File("r.csv", b"query,thing\nboots,B1\n")
    seen = preview("results", file)
    assert "No column was recognised as the “Product id”" in seen.problem
    assert [column.name for column in seen.columns] == ["query", "thing"]
    assert preview("results", file, Options(columns={"thing": "id"})).reading.records == 1


def test_the_mapping_is_remembered_but_not_the_encoding():
    options = Options.from_json(Options(encoding="cp1252", columns={"Thing": "id"}).remembered().to_json())
    assert read("results", File("r.csv", "query,THING\nblé,B1\n".encode()), options).sample[0]["search"] == "blé"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"id,title\n", "no rows of data"),
        (b"%PDF-1.7 ...", "not a table"),
        (b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "Excel XML"),
        (b'<?xml version="1.0"?><menu><link/></menu>', "none of the elements item"),
        (b'{"@graph": []}', "JSON-LD"),
        (b"<!DOCTYPE html><html>Sign in", "web page"),
        (gzip.compress(saved())[:-9], "damaged"),
        (SPELLINGS["workbook"][:-30], "damaged"),
        (b'[{"id": 1},\n{"id": }]', "Line 2"),
        (b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><rss>&b;</rss>', "entities"),
        (b"id,title\n1," + b"x" * (limits.MAX_CELL + 1), "limit of 1,000,000 characters"),
        (b"id," * (limits.MAX_COLUMNS + 1) + b"\n1", "limit of 5,000 columns"),
        (b"[" * 100_000, "100 levels of nesting"),
        (b'[{"id": ' + b"[" * 101 + b"]" * 101 + b"}]", "100 levels of nesting"),
        (b"id,category\n1," + b"a > " * 101, "100 levels in a path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_with_the_cause(data, message):
    with pytest.raises(Refused, match=f"^export: .*{message}"):
        catalog_of(data, "export")


def test_a_small_file_may_not_unpack_into_a_huge_one(monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 1_000)
    for packed in gzip.compress(b"a" * 10**6), zipped(export=b"a" * 10**6):
        with pytest.raises(Refused, match="unpacked bytes"):
            catalog_of(packed)


@pytest.mark.parametrize(("module", "limit", "message"), [(sources, "MAX_BYTES", "bytes"), (grid, "MAX_ROWS", "rows")])
def test_a_file_past_a_limit_is_refused(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Refused, match=f"limit of 2 {message}"):
        catalog_of(saved())


def test_a_sheet_with_a_stray_cell_in_its_far_corner_is_refused():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    with pytest.raises(Refused, match="cells in a sheet"):
        catalog_of(file.getvalue())


NAMES = (
    "id sku title category level_1 level_2 parent code name query count date rating rank price sales attribute value"
)
HEADERS = [*NAMES.split(), "part_worth", "Handle", "Option1 Name", "Option1 Value", "additional_attributes", "", "x"]
HEADERS += ["level", "rule", "lock", "path"]
CELLS = [
    "",
    " ",
    "1",
    "2",
    "-1",
    "1,200",
    "1e999",
    "NaN",
    "a",
    "A > B",
    "a/b,c",
    "k=v",
    " - a",
    '[{"name": 1}, ["a"]]',
    "Total",
    '"',
    "#",
    "01/02/2024",
]
TABLES = st.builds(
    lambda header, rows, separator: "\n".join(map(separator.join, [header, *rows])).encode(),
    st.lists(st.sampled_from(HEADERS), min_size=1, max_size=5),
    st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=4), max_size=5), max_size=6),
    st.sampled_from(",;\t"),
)
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(CELLS),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*HEADERS, "children"]), inner, max_size=4)
    ),
    max_leaves=12,
).map(lambda document: json.dumps(document).encode())
DAMAGED = st.builds(
    lambda data, place, noise: data[: place % len(data)] + noise + data[place % len(data) + 1 :],
    st.sampled_from(list(SPELLINGS.values())),
    st.integers(0, 10_000),
    st.binary(max_size=3),
)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=TABLES | DOCUMENTS | DAMAGED | st.binary(max_size=40), name=st.sampled_from(["a", "a.csv", "a.json"]))
def test_any_bytes_end_in_a_result_or_a_clear_message(kind, data, name):
    seen = preview(kind, File(name, data))
    if seen.reading is None:
        assert seen.problem.startswith(f"{name}: ")
    else:
        assert seen.reading.account.read >= 0
        json.dumps(seen.reading.summary(), ensure_ascii=False, allow_nan=False).encode()
