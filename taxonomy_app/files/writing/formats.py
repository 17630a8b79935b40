"""Every format that a version downloads in."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from taxonomy_app.files.writing import cautions, listings, shops
from taxonomy_app.files.writing.documents import write_sets, write_tree
from taxonomy_app.files.writing.export import Export
from taxonomy_app.files.writing.graphs import write_graphml, write_skos
from taxonomy_app.files.writing.migration import migration_parts, write_report
from taxonomy_app.files.writing.shopify import shopify_parts
from taxonomy_app.files.writing.tables import exact_csv, spreadsheet_csv
from taxonomy_app.files.writing.workbook import write_workbook

Writer = Callable[[IO[bytes], Export], None]
SHOP, SIGN_OFF, DATA = "For your shop", "For the changeover", "For people and tools"


@dataclass(frozen=True, kw_only=True)
class Format:
    label: str
    group: str
    suffix: str  # of the file's name
    about: str
    write: Writer
    steps: tuple[str, ...] = ()  # what to do with the download
    checks: tuple[cautions.Check, ...] = ()
    needs: str = ""  # "live tree" or "searches"
    quick_up_to: int = 100_000  # products; beyond that, writing it is a job

    def warnings(self, export: Export) -> list[str]:
        return [sentence for check in self.checks if (sentence := check(export))]


def _zipped(parts: Callable[[Export], shops.Parts]) -> Writer:
    def write(file: IO[bytes], export: Export) -> None:
        files = parts(export)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            for done, (name, chunks) in enumerate(files.items()):
                export.progress(f"Writing {name}", done / len(files))
                with archive.open(name, "w", force_zip64=len(export.catalog) > 1_000_000) as member:
                    member.writelines(chunks)

    return write


_BY_PATH = (cautions.twin_names, cautions.empty_categories)
_BY_NAME = (cautions.matched_by_name, cautions.never_deleted, *_BY_PATH, cautions.uncategorised, cautions.no_order)
_BY_HAND = (
    "Rename and move the categories as category-changes.csv lists them, creating any new parent first. "
    "Leave the last part of their addresses as it is.",
    # Not after the import, which could fill one of them in place of a new namesake.
    "Delete the categories that it lists as merged or removed. The import gives their products a home again.",
)
_REDIRECT = "Compare a few of redirects.csv with your addresses, and add them."

FORMATS = {
    "shopify": Format(
        label="Shopify",
        group=SHOP,
        suffix="-shopify.zip",
        about="A tag per category on each product, and a rule for each collection. Your own tags are kept.",
        write=_zipped(shopify_parts),
        steps=(
            "If products have changed since you uploaded the catalog, upload a fresh export first.",
            "Under Products, import products.csv, and any further parts of it, "
            "with “Overwrite products with matching handles”. "
            "Or add the tags of tags-to-add.csv with a bulk editing app.",
            "Create an automated collection for each row of collections.csv, and nest them in your menu.",
            "Compare a few of redirects.csv with your addresses, and import it under URL redirects.",
        ),
        checks=(
            cautions.ids_for("shopify", "handles"),
            cautions.shopify_source,
            cautions.shopify_shape,
            cautions.uncategorised,
            cautions.formulas(cautions.titles_and_values),
        ),
    ),
    "woocommerce": Format(
        label="WooCommerce",
        group=SHOP,
        suffix="-woocommerce.zip",
        about="Each product’s categories, for the built-in importer. Collections that you set aside are kept.",
        write=_zipped(shops.woocommerce_parts),
        steps=(
            *_BY_HAND,
            "Under Products, import products.csv with “Update existing products”.",
            f"{_REDIRECT} That takes a plugin or your web server.",
        ),
        checks=(cautions.ids_for("woocommerce", "SKUs"), cautions.woocommerce_names, *_BY_NAME, cautions.formulas()),
    ),
    "magento": Format(
        label="Magento",
        group=SHOP,
        suffix="-magento.zip",
        about="Each product’s categories, and a separate list of the memberships to remove.",
        write=_zipped(shops.magento_parts),
        steps=(
            *_BY_HAND,
            "Under System, import products.csv as Products with “Add/Update”.",
            "In removals.csv, take each product out of the category under now_at. Skip the rows that have none.",
            _REDIRECT,
        ),
        checks=(
            cautions.ids_for("magento", "SKUs"),
            cautions.magento_separators,
            cautions.magento_url_keys,
            cautions.magento_removals,
            *_BY_NAME,
            cautions.formulas(),
        ),
    ),
    "akeneo": Format(
        label="Akeneo",
        group=SHOP,
        suffix="-akeneo.zip",
        about="The categories, parents first, and each product’s codes. Memberships of other trees are kept.",
        write=_zipped(shops.akeneo_parts),
        steps=(
            "Import categories.csv. If the names are not English, change label-en_US to your locale first.",
            "Import products.csv.",
            "Delete the categories that category-changes.csv lists as merged or removed.",
        ),
        checks=(
            cautions.ids_for("akeneo", "SKUs"),
            cautions.akeneo_tree_unknown,
            cautions.akeneo_models,
            cautions.akeneo_labels,
            cautions.never_deleted,
            cautions.uncategorised,
            cautions.formulas(),
        ),
    ),
    "algolia": Format(
        label="Algolia",
        group=SHOP,
        suffix="-algolia.json",
        about="hierarchicalCategories for each record, with the full path at each level.",
        write=shops.write_algolia,
        steps=(
            "Send the records as partial updates. Saving them as whole records would erase their other fields.",
            "Declare each level, from hierarchicalCategories.lvl0 on, as an attribute for faceting.",
        ),
        checks=(
            cautions.ids_for("algolia", "objectIDs"),
            cautions.algolia_separators,
            *_BY_PATH,
            cautions.uncategorised,
            cautions.no_order,
        ),
    ),
    "migration": Format(
        label="Migration package",
        group=SIGN_OFF,
        suffix="-migration.zip",
        about="For any platform: the categories with stable codes, a map from old to new, "
        "product additions and removals, redirects, and the change report.",
        write=_zipped(migration_parts),
        checks=(cautions.guessed_addresses, cautions.formulas()),
        needs="live tree",
    ),
    "report": Format(
        label="Change report",
        group=SIGN_OFF,
        suffix="-changes.html",
        about="One printable page for whoever signs the change off: the gain, the largest changes, and what is lost.",
        write=write_report,
        needs="live tree",
    ),
    "xlsx": Format(
        label="Excel workbook",
        group=DATA,
        suffix=".xlsx",
        about="A sheet each for the tree, the products, the coverage of every search, and the changes.",
        write=write_workbook,
        checks=(cautions.long_sheets,),
        quick_up_to=10_000,
    ),
    "csv": Format(
        label="CSV for spreadsheets",
        group=DATA,
        suffix=".csv",
        about="A row per product and category. Text such as =1+1 gets an apostrophe, so that it stays text.",
        write=lambda file, export: file.writelines(spreadsheet_csv(*listings.products(export))),
        checks=_BY_PATH,
    ),
    "csv-exact": Format(
        label="CSV for programs",
        group=DATA,
        suffix="-exact.csv",
        about="The same rows, with every id and name exactly as it is.",
        write=lambda file, export: file.writelines(exact_csv(*listings.products(export))),
        checks=(*_BY_PATH, cautions.formulas(cautions.titles)),
    ),
    "json": Format(
        label="JSON",
        group=DATA,
        suffix=".json",
        about="The whole tree: categories, rules, locks, products and metrics.",
        write=lambda file, export: write_tree(
            file, export.tree.relabelled(codes=export.codes), export.catalog.ids, metrics=asdict(export.metrics)
        ),
        quick_up_to=1_000_000,
    ),
    "sets": Format(
        label="Scored searches",
        group=DATA,
        suffix="-sets.json",
        about="Each search with its products and weight, in the CTCR authors’ JSON, for checking the score.",
        write=lambda file, export: write_sets(file, export.sets, export.catalog.ids),
        checks=(cautions.own_thresholds,),
        needs="searches",
    ),
    "skos": Format(
        label="SKOS",
        group=DATA,
        suffix=".rdf",
        about="The categories as a concept scheme in RDF/XML, without products.",
        write=write_skos,
    ),
    "graphml": Format(
        label="GraphML",
        group=DATA,
        suffix=".graphml",
        about="The categories with their sizes and covered demand, without products, for Gephi or yEd.",
        write=write_graphml,
    ),
}
