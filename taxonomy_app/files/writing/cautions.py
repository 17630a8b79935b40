"""What a target cannot hold, found before the download. Each check returns a sentence, or nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from algorithms.tree import ROOT
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.reading.table import listing
from taxonomy_app.files.writing.addresses import new_slugs, slug_of
from taxonomy_app.files.writing.export import Export
from taxonomy_app.files.writing.listings import ended_memberships
from taxonomy_app.files.writing.shopify import source_table
from taxonomy_app.files.writing.shops import magento_separator
from taxonomy_app.files.writing.tables import formulas_in
from taxonomy_app.files.writing.workbook import SHEET_ROWS

Check = Callable[[Export], str]
SHOPIFY_MENU_LEVELS, SHOPIFY_COLLECTIONS, AKENEO_LABEL = 3, 5_000, 100


def _naming(export: Export, categories: np.ndarray, sentence: str) -> str:
    names = export.tree.labels.names[categories].tolist()
    return f"{sentence}: {listing(names)}." if names else ""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _named(export: Export, test: Callable[[str], bool], sentence: str) -> str:
    return _naming(export, np.flatnonzero(list(map(test, export.tree.labels.names))), sentence)


def ids_for(platform: str, meaning: str) -> Check:
    def check(export: Export) -> str:
        origin = export.catalog.origin
        if origin and not origin.id_column:
            return "The catalog has no product ids, so your shop will not recognise these. Upload one that has them."
        if export.platform != platform:
            return f"Products are named by their ids in the catalog. Check that those are your {meaning}."
        return ""

    return check


def empty_categories(export: Export) -> str:
    return _naming(export, np.flatnonzero(export.tree.sizes == 0), "Categories without products are left out")


def twin_names(export: Export) -> str:
    keys = list(zip(export.tree.parent.tolist(), map(str.casefold, export.tree.labels.names), strict=True))
    uses = Counter(keys)
    twins = np.flatnonzero([uses[key] > 1 for key in keys])
    return _naming(export, twins, "Siblings with the same name will become one category")


def uncategorised(export: Export) -> str:
    count = len(export.tree.own[ROOT])
    return f"{_counted(count, 'product')} on the top level will have no category." if count else ""


def matched_by_name(export: Export) -> str:
    diff = export.baseline.diff if export.baseline else None
    changed = np.union1d(diff.renamed, diff.moved) if diff else np.empty(0, int)
    sentence = "The import matches by name, and would duplicate what was renamed or moved. Change these by hand first"
    return _naming(export, changed, sentence)


def never_deleted(export: Export) -> str:
    count = len(export.baseline.diff.removed) if export.baseline else 0
    return f"An import never deletes a category. Delete {count:,} by hand." if count else ""


def no_order(export: Export) -> str:
    return "The order of siblings is not part of this format." if export.tree.children.sizes.max() > 1 else ""


def formulas(more: Callable[[Export], Iterable[Iterable[str]]] = lambda export: ()) -> Check:
    """For files that keep text exact. `more` gives their columns beyond ids, names and codes."""

    def check(export: Export) -> str:
        columns = (*_identifying_texts(export), *more(export))
        found = list(dict.fromkeys(text for column in columns for text in formulas_in(column)))
        advice = "Do not open the download in a spreadsheet, which would run these as formulas"
        return f"{advice}: {listing(found)}." if found else ""

    return check


def _identifying_texts(export: Export) -> Iterator[Iterable[str]]:
    for tree in [export.tree, *([export.baseline.diff.old] if export.baseline else [])]:
        yield from (tree.labels.names, tree.labels.codes)
    yield export.catalog.packed_ids
    if origin := export.catalog.origin:
        yield from (origin.aliases, (path[0] for path in origin.paths if path))


def titles(export: Export) -> list[Iterable[str]]:
    return [export.catalog.packed_titles]


def titles_and_values(export: Export) -> list[Iterable[str]]:
    """A Shopify catalog's options and tags are its attributes."""
    attributes = export.catalog.attributes
    values = [[attribute.name, *attribute.values] for attribute in attributes if attribute.numbers is None]
    return [*titles(export), *values] if export.platform == "shopify" else []


def guessed_addresses(export: Export) -> str:
    form = PLATFORMS[export.platform].category_url.format(path="men/boots", handle="boots")
    return f"Redirects assume addresses made from names, such as {form}. Compare a few with your shop’s."


def woocommerce_names(export: Export) -> str:
    sentence = "WooCommerce’s own export turns a > into two levels, and its import cannot match a typed \\. Best rename"
    return _named(export, lambda name: ">" in name or "\\" in name, sentence)


def magento_url_keys(export: Export) -> str:
    tree = export.tree
    wanted = [slug_of(name, "magento") for name in tree.labels.names]
    new = export.baseline.diff.predecessor < 0 if export.baseline else tree.parent >= 0
    sentence = "The import cannot create a category whose URL key a sibling has. Create these by hand first"
    return _naming(export, np.flatnonzero(new & (new_slugs(export, "magento") != wanted)), sentence)


def magento_removals(export: Export) -> str:
    diff = export.baseline.diff if export.baseline else None
    count = int(ended_memberships(export, diff).sizes[diff.successor >= 0].sum()) if diff else 0
    if not count:
        return ""
    return f"An import never takes a product out of a category. Remove {_counted(count, 'membership')} by hand."


def magento_separators(export: Export) -> str:
    separator = magento_separator(export)
    broken = _named(export, lambda name: separator in name or name.endswith("\\"), "Magento will misread these names")
    chosen = f"Some names have a comma, so set “Multiple value separator” to {separator} when you import."
    return broken or (chosen if separator != "," else "")


def akeneo_labels(export: Export) -> str:
    return _named(export, lambda name: len(name) > AKENEO_LABEL, f"A label can have {AKENEO_LABEL} characters at most")


def akeneo_tree_unknown(export: Export) -> str:
    flat = export.platform == "akeneo" and export.baseline and export.baseline.diff.old.depth.max() <= 1
    advice = "Upload Akeneo’s category export as the live tree, or the import will replace your labels and parents."
    return advice if flat else ""


def akeneo_models(export: Export) -> str:
    origin = export.catalog.origin
    variants = origin and origin.stands_in.any()
    return "Variants also keep the categories of their product model. Clear those on the models." if variants else ""


def shopify_source(export: Export) -> str:
    advice = (
        "There is no products.csv, because the catalog is not a Shopify export with its tag and option columns. "
        "A product file without those deletes variants."
    )
    return "" if source_table(export, limit=1) else advice


def shopify_shape(export: Export) -> str:
    if len(export.tree) - 1 > SHOPIFY_COLLECTIONS:
        return f"A shop can have {SHOPIFY_COLLECTIONS:,} automated collections. This tree has {len(export.tree) - 1:,}."
    deep = np.flatnonzero(export.tree.depth > SHOPIFY_MENU_LEVELS)
    return _naming(
        export, deep, f"A menu has {SHOPIFY_MENU_LEVELS} levels, so deeper collections need links of their own"
    )


def algolia_separators(export: Export) -> str:
    return _named(export, lambda name: " > " in name, "So that menus do not split them, these get no-break spaces")


def long_sheets(export: Export) -> str:
    long = len(export.tree.own.values) > SHEET_ROWS
    return f"A sheet holds {SHEET_ROWS:,} rows, so the products continue on further sheets." if long else ""


def own_thresholds(export: Export) -> str:
    texts = export.sets.texts[~np.isnan(export.sets.thresholds)].tolist()
    return f"Thresholds of single searches are not part of this format: {listing(texts)}." if texts else ""
