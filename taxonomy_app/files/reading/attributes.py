"""Which columns describe products well enough to be attributes, and their values per product."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.arrays import Floats, Ints, Rows
from algorithms.catalog import Attribute
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.numbers import CURRENCIES, is_numeric, numbers_in, spelled
from taxonomy_app.files.reading.paths import without_entities
from taxonomy_app.files.reading.platforms import Platform
from taxonomy_app.files.reading.table import LIST, Column, Table, first_rows

# An attribute in the making: its name, and a row of the table for each cell of a column of single values.
Cells = tuple[str, Ints, Column]
_PROSE = """.*(description|beschreibung|descripcion|descrizione|descricao|schrijving|описание).* desc body.* summary
    (post)?(content|excerpt) features .*notes? (meta(?!l)|seo).* keywords reviews(comment|reviewer|rating).*"""
_BOOKKEEPING = """.*(url|link|image|thumbnail|picture|photo)s?.{0,8} img slug (.*date|date.*) .*email
    (created|updated|modified).* .*(stock|inventory|availab|shipping|barcode|currency).* qty quantity status published
    visibility active(01)? enabled tax.* costs? msrp gmv.* .*rank mpn (has|required)options unnamed.* index .*0no1yes
    (old|sale|special|compareat|list|original|initial|retail|wholesale|cost|purchase)price.*"""
_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|uid|uuid|sku)s?)$|[a-z]I[dD]s?$")
_UNKNOWN = {"n/a", "na", "nan", "null", "-", "--", "?", "#n/a", "#value!", "#ref!", "#div/0!", "\\n", "default title"}
_PRICE = ".*(price|preis|prix|precio|tarif).*"
_UNIT_IN_NAME = re.compile(r".*(?:\((\S{1,4})\)|[-_ ]([A-Z]{3}))")
PATH_LEVELS = ("Category", "Subcategory", "Third-level category", "Fourth-level category")
_MANY = 50  # below this many cells, being distinct proves nothing


def attribute_name(column: Column, platform: Platform) -> str:
    found = re.fullmatch(platform.naming, column.name) if platform.naming else None
    return found[1] if found else column.name


def objection_to(name: str, column: Column, separator: str = "") -> str:
    """Why nobody would browse by this column, if there is a reason. `separator` sets several values apart."""
    key, sample, cells = names.key_of(name), column.sample(), int(column.filled.sum())
    if names.matches(_PROSE, key) or _mean_length(column, separator) > (40 if separator else 60):
        return "Free text"
    if all(re.match(r"\[?\{", text) for text in sample):
        return "Nested data"
    if names.matches(_BOOKKEEPING, key) or all(re.match(r"https?:|gid:|/|\d{4}-\d\d-\d\d", text) for text in sample):
        return "Bookkeeping, a link or a date"
    unique = cells >= _MANY and column.distinct == cells and all(map(str.isdigit, sample))
    if _IDENTIFIER.search(name) or (unique and not names.matches(_PRICE, key)):
        return "Identifiers"
    if cells >= _MANY and column.distinct > 0.7 * cells and not separator and not is_numeric(column):
        return "Nearly every product has a value of its own"
    return ""


def _mean_length(column: Column, separator: str) -> float:
    """Of a value, over the filled cells."""
    lengths = (len(text) / (text.count(separator) + 1 if separator else 1) for text in column.values)
    return float(np.fromiter(lengths, np.float64)[column.codes[column.filled]].mean())


def values_separator(column: Column, platform: Platform) -> str:
    """What sets several values apart in this column's cells. A comma does if the pieces recur, unlike "Acme, Inc."."""
    sample = column.sample()
    for separator in (LIST, platform.values_separator):
        if separator and any(separator in text for text in sample) and not is_numeric(column):
            return separator
    for separator in "|;,":
        lists = sum(separator in text for text in sample)
        pieces = {piece.strip() for text in sample for piece in text.split(separator)}
        recur = lists > 0.2 * len(sample) and len(pieces) <= len(sample) and not is_numeric(column)
        if lists and (recur or column.role == "values" or column.key == "tags"):
            return separator
    return ""


def attributes_of(table: Table, platform: Platform, products: Ints, product_count: int) -> tuple[Attribute, ...]:
    """`products` gives the product of each row. Columns and options of one name make one attribute."""
    by_name: dict[str, list[Cells]] = defaultdict(list)
    for cells in (*_plain(table, platform), *_options(table, platform, products, product_count), *_pairs(table)):
        by_name[cells[0].casefold()].append(cells)
    attributes = []
    for parts in by_name.values():
        rows = np.concatenate([rows for _, rows, _ in parts])
        column = _joined([column for _, _, column in parts])
        attributes.append(_attribute(parts[0][0], rows, column, table, products, product_count))
    return tuple(attribute for attribute in attributes if attribute.values)


def path_attributes(paths: Sequence[Sequence[str]], listed: Rows) -> Iterator[Attribute]:
    """Each of the upper levels of the category paths, so that attribute builders can use them too."""
    depth = max(map(len, paths), default=0)
    for level, name in enumerate(PATH_LEVELS[:depth]):
        steps = Column.of("", (path[level] if level < len(path) else "" for path in paths))
        yield Attribute(name, steps.values[1:], listed.renumbered(steps.codes - 1))


def _plain(table: Table, platform: Platform) -> Iterator[Cells]:
    rows = np.arange(len(table), dtype=np.int32)
    for column in table.having("attribute", "values", "level"):
        separator = values_separator(column, platform) if column.role == "values" else LIST
        yield attribute_name(column, platform), *_single_values(rows, column, separator, platform)


def _single_values(rows: Ints, column: Column, separator: str, platform: Platform) -> tuple[Ints, Column]:
    if separator and any(separator in text for text in column.values):
        between = re.compile(rf"(?<!\\){re.escape(separator)}")
        pieces, of_row = column.split(
            lambda text: (piece.replace(f"\\{separator}", separator).strip() for piece in between.split(text))
        )
        rows, column = rows[of_row.owners()], Column.of(column.name, pieces).take(of_row.values.astype(np.int64))
    return rows, column.mapped(without_entities) if platform.html else column


def _options(table: Table, platform: Platform, products: Ints, product_count: int) -> Iterator[Cells]:
    """Column pairs such as "Option1 Name" and "Option1 Value". The name may be on a product's first row only."""
    value_columns = {"".join(re.findall(r"\d", column.key)): column for column in table.having("option-value")}
    for name_column in table.having("option-name"):
        if values := value_columns.get("".join(re.findall(r"\d", name_column.key))):
            inherited = np.append(name_column.codes, 0)[first_rows(products, product_count, name_column.filled)]
            name_codes = np.where(name_column.filled, name_column.codes, inherited[products])
            for code, name in enumerate(name_column.values[1:], 1):
                rows = np.flatnonzero(name_codes == code)
                separator = platform.escaped and platform.values_separator
                yield name, *_single_values(rows.astype(np.int32), values.take(rows), separator, platform)


def _pairs(table: Table) -> Iterator[Cells]:
    """Cells such as `color=Red|Blue,size=M=38`, or Vendure's `color:Red|color:Blue`."""

    def pairs_in(text: str) -> Iterator[tuple[str, str]]:
        between, mark = (r"\|", ":") if re.match("[^=]*:", text) else (r",(?=\w+=)", "=")
        for pair in re.split(between, text):
            name, _, values = pair.partition(mark)
            yield from ((name.strip(), value.strip('" ')) for value in values.split("|"))

    for column in table.having("pairs"):
        pairs, of_row = column.split(pairs_in)
        name_of = Column.of("", (name for name, _ in pairs))
        value_of = Column.of("", (value for _, value in pairs))
        owners, name_codes = of_row.owners(), name_of.codes[of_row.values]
        for code, name in enumerate(name_of.values[1:], 1):
            values = value_of.take(of_row.values[name_codes == code].astype(np.int64))
            if values.distinct and not objection_to(name, values):
                yield name, owners[name_codes == code], values


def _joined(columns: list[Column]) -> Column:
    merged = Column.of(columns[0].name, (text for column in columns for text in column.values))
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    merged.codes = np.concatenate([merged.codes[start + c.codes] for start, c in zip(starts, columns, strict=False)])
    return merged


def _attribute(name: str, rows: Ints, column: Column, table: Table, products: Ints, product_count: int) -> Attribute:
    spellings: dict[str, str] = dict.fromkeys(_UNKNOWN, "")
    column = column.mapped(lambda text: spellings.setdefault(text.casefold(), text))
    numeric = _numeric(name, rows, column, table)
    values, positions, numbers, unit = numeric or (column.values[1:], np.arange(len(column.values)) - 1, None, "")
    found = positions[column.codes]
    of_product = Rows.from_pairs(products[rows[found >= 0]], found[found >= 0], product_count)
    if numeric and names.matches(_PRICE, names.key_of(name)):
        # A product whose variants differ in price is shown "from" the lowest.
        of_product = of_product.keep(np.diff(of_product.owners(), prepend=-1) > 0)
    return Attribute(name, values, of_product, numbers, unit)


def _numeric(name: str, rows: Ints, column: Column, table: Table) -> tuple[list[str], Ints, Floats, str] | None:
    """If nearly all cells are numbers: the values ascending, the position of each text, the numbers and the unit."""
    if not is_numeric(column) or any(re.match(r"0\d", text) for text in column.values):
        return None
    parsed = numbers_in(column, table)
    odd = column.filled & np.isnan(parsed.per_row)
    if odd.sum() > (0.5 if names.matches(_PRICE, names.key_of(name)) else 0.02) * column.filled.sum():
        return None
    table.account.add("note", f"“{name}” is not a number in these rows, so it is not specified.", table.rows[rows[odd]])
    known = np.flatnonzero(~np.isnan(parsed.per_value))
    numbers, first, places = np.unique(parsed.per_value[known], return_index=True, return_inverse=True)
    positions = np.full(len(column.values), -1, np.int32)
    positions[known] = places
    values = [column.values[code] for code in known[first]] if parsed.unit else list(map(spelled, numbers.tolist()))
    in_name = _UNIT_IN_NAME.fullmatch(column.name)
    unit = parsed.unit or (in_name[1] or CURRENCIES.get(in_name[2], "") if in_name else "")
    return values, positions, numbers, CURRENCIES.get(unit, unit)
