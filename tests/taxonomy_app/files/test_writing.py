import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from functools import partial

import networkx
import numpy as np
import pytest
from django.template.loader import render_to_string
from python_calamine import CalamineWorkbook

from algorithms.arrays import Rows, objects
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.diff import diff
from algorithms.editing import edits
from algorithms.metrics import Metrics
from algorithms.rules import Rule
from algorithms.settings import Yardstick
from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading import File, Options, live_tree
from taxonomy_app.files.reading.outline import tree_of_paths
from taxonomy_app.files.writing import shopify, workbook
from taxonomy_app.files.writing.export import Baseline, Export
from taxonomy_app.files.writing.formats import FORMATS
from taxonomy_app.files.writing.tables import spreadsheet_csv
from tests.files import catalog_of, counts_of, places, reading
from tests.oracles import random_tree

NAMES = [
    "Pots, Pans",
    "1/2 inch",
    "Guides\\Manuals",
    "A > B",
    "=1+1",
    "<script>",
    "Misc",
    "Misc.",
    "B&amp;B",
    "{=A1}",
    "<r>x</r>",
]
IDS = ["0042", "42", "7.50", "7.5", "-5", "=A1", "é", 'a"b', "a,b", "+511", "k", "homeless"]
SHOP = "id,category\na,Men > Boots\nb,Men > Boots\nc,Men > Hats\nd,Men > Hats\ne,Women > Bags\n"


def export_of(tree, catalog, live=None, **more):
    sets = Sets.of(["=first"], Rows.from_lists([[0]]))
    metrics = Metrics(1.0, 2.0, None)
    baseline = live and Baseline(diff(live, tree), metrics, ["<b>won</b>"], [])
    coverage = measure(tree, sets, Yardstick())
    return Export(
        tree,
        catalog,
        sets,
        coverage,
        metrics,
        partial(render_to_string, "exports/report.html"),
        compare=lambda: baseline,
        **more,
    )


def written(key, export):
    file = io.BytesIO()
    FORMATS[key].write(file, export)
    return file.getvalue()


def member(key, export, name):
    text = zipfile.ZipFile(io.BytesIO(written(key, export))).read(name).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=";" if key == "akeneo" else ","))


def id_of(tree, *path):
    return int(tree.labels.ids[category_paths(tree).index(path)])


@pytest.fixture(scope="module")
def awkward():
    """Every awkward name both on top and below it, one product in two branches, and one in none."""
    tree, ends = tree_of_paths([(name, NAMES[place - 1]) for place, name in enumerate(NAMES)])
    tree = replace(tree, product_count=len(IDS)).with_homes([*ends, ends[3]], [*range(len(ends)), 0])
    return export_of(tree, Catalog.of_ids(IDS))


def imported_again(key, export):
    data, name = written(key, export), f"tree{FORMATS[key].suffix}"
    outline = reading("tree", data, name).value if key in ("json", "xlsx", "akeneo") else None
    catalog = export.catalog if key == "json" else catalog_of(data, name)
    return live_tree(catalog, outline).tree, catalog.ids


@pytest.mark.parametrize("key", ["json", "csv", "csv-exact", "xlsx", "akeneo", "woocommerce", "magento", "algolia"])
def test_awkward_names_and_ids_come_back_intact(awkward, key):
    tree, ids = imported_again(key, awkward)
    assert places(tree, ids) == places(awkward.tree, IDS)
    assert sorted(category_paths(tree)) == sorted(awkward.paths)


@pytest.mark.parametrize("key", ["json", "csv", "xlsx", "akeneo", "woocommerce", "magento", "algolia"])
@pytest.mark.parametrize("seed", range(5))
def test_any_tree_comes_back_the_same(key, seed):
    tree = random_tree(np.random.default_rng(seed), branches=2)
    tree = tree.relabelled(names=np.array([f"Name {node}" for node in range(len(tree))], object))
    export = export_of(tree, Catalog.of_ids([f"P{product}" for product in range(tree.product_count)]))
    assert places(*imported_again(key, export)) == places(tree, export.catalog.ids)


@pytest.mark.parametrize("key", ["json", "csv", "xlsx", "akeneo", "skos"])
def test_siblings_keep_their_order(awkward, key):
    outline = reading("tree", written(key, awkward), f"tree{FORMATS[key].suffix}").value
    assert category_paths(outline.tree) == awkward.paths


def test_json_comes_back_with_its_codes_rules_and_locks():
    live = live_tree(catalog_of(SHOP))
    rules = [None, Rule("price", "range", low=9.5), Rule("brand", values=("42",)), Rule("size", "missing"), None, None]
    tree = live.tree.relabelled(
        codes=objects(["", "men", "", "hats", "w", "b"]), rules=objects(rules), locks=np.int8([0, 1, 0, 0, 2, 0])
    )
    labels = imported_again("json", export_of(tree, live.catalog))[0].labels
    assert labels.codes.tolist() == ["c1", "men", "c3", "hats", "w", "b"]
    assert (labels.rules.tolist(), labels.locks.tolist()) == (rules, tree.labels.locks.tolist())


def test_akeneo_names_products_as_its_export_did():
    live = live_tree(catalog_of("uuid;family;categories\n0b1f;f;pots\n"))
    assert member("akeneo", export_of(live.tree, live.catalog), "products.csv")[0] == ["uuid", "categories"]


def test_a_large_shopify_file_is_split_between_products(monkeypatch):
    monkeypatch.setattr(shopify, "FILE_BYTES", 1)
    text = (
        "Handle,Title,Type,Tags,Option1 Name,Option1 Value,Option1 Linked To,Colour (shop.colour)\n"
        "top,Top,Tops,,Colour,red,shop.colour,red; blue\ntop,,,,,blue,,\ncap,Cap,Hats,,Size,S,,\n"
    )
    live = live_tree(catalog_of(text))
    export = export_of(live.tree, live.catalog, catalog_file=lambda: (File("a.csv", text.encode()), Options()))
    first, second = (member("shopify", export, name) for name in ("products.csv", "products_2.csv"))
    assert ([row[0] for row in first], [row[0] for row in second]) == (["Handle", "top", "top"], ["Handle", "cap"])
    assert "red; blue" in first[1]


def test_graphml_holds_the_names_and_links(awkward):
    graph = networkx.read_graphml(io.BytesIO(written("graphml", awkward)))
    assert networkx.is_arborescence(graph)
    assert [label for _, label in graph.nodes(data="label")] == awkward.tree.labels.names.tolist()


def test_spreadsheet_csv_guards_text_but_not_numbers_and_reads_back():
    rows = [("=1+1", 1), ("+511", 2), ("@511", 3), ("'-x", 4)]
    data = b"".join(spreadsheet_csv(["query", "count", "=change"], [(*row, -1.5) for row in rows]))
    assert data.decode("utf-8-sig").split() == [
        "query,count,'=change", "'=1+1,1,-1.5", "'+511,2,-1.5", "'@511,3,-1.5", "''-x,4,-1.5"
    ]  # fmt: skip
    assert counts_of(data) == dict(rows)


def test_a_workbook_has_no_formula_and_continues_long_sheets(awkward, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 10)
    data = written("xlsx", export_of(awkward.tree, awkward.catalog, live=awkward.tree))
    archive, book = zipfile.ZipFile(io.BytesIO(data)), CalamineWorkbook.from_filelike(io.BytesIO(data))
    assert not any(re.search(b"<f[ >]", archive.read(name)) for name in archive.namelist() if "worksheets" in name)
    assert book.sheet_names == ["Tree", "Tree 2", "Tree 3", "Products", "Products 2", "Coverage", "Changes"]
    assert [book.get_sheet_by_name(name, load_merged_cells=False).height for name in ("Products", "Products 2")] == [
        11,
        4,
    ]


def test_machine_files_are_exact_and_say_so(awkward):
    assert ["=A1", "&lt;script&gt; > =1+1"] in member("woocommerce", awkward, "products.csv")
    assert any("“=1+1”" in warning for warning in FORMATS["woocommerce"].warnings(awkward))
    assert any("set “Multiple value separator” to |" in warning for warning in FORMATS["magento"].warnings(awkward))


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("woocommerce", "id,category\n=x,Men\n"),
        ("csv-exact", "id,title,category\na,=x,Men\nb,,Men\n"),
        ("akeneo", "sku;family;parent;categories\n=x;f;B;pots\n"),
        ("shopify", "Handle,Title,Type,Tags,Option1 Name,Option1 Value\ntop,=x,Tops,,Size,S\n"),
        ("shopify", "Handle,Title,Type,Tags,Option1 Name,Option1 Value\ntop,Top,Tops,=x,Size,S\n"),
        ("shopify", "Handle,Title,Type,Tags,Option1 Name,Option1 Value\ntop,Top,Tops,,Size,=x\n"),
    ],
)
def test_a_formula_in_any_exact_column_is_warned_of(key, text):
    def warned(text):
        live = live_tree(catalog_of(text))
        return [line for line in FORMATS[key].warnings(export_of(live.tree, live.catalog)) if "formulas" in line]

    assert "“=x”" in warned(text)[0]
    assert warned(text.replace("=x", "x=")) == []


def test_a_formula_that_only_the_live_tree_has_is_warned_of():
    live = live_tree(catalog_of("id,category\na,=x\n"))
    export = export_of(edits.rename(live.tree, id_of(live.tree, "=x"), "Men"), live.catalog, live.tree)
    assert "“=x”" in FORMATS["migration"].warnings(export)[-1]


def test_woocommerce_gets_entities_for_what_wordpress_would_strip():
    live = live_tree(catalog_of("id,category\na,A\\B\nb,100%acrylic\nc,50% off\nd,0\n"))
    export = export_of(live.tree, live.catalog)
    assert dict(member("woocommerce", export, "products.csv")[1:]) == {
        "a": "A&#92;B",
        "b": "100&#37;acrylic",
        "c": "50% off",
        "d": "0, 0",
    }
    assert any("Best rename: “A\\B”." in warning for warning in FORMATS["woocommerce"].warnings(export))


@pytest.mark.parametrize(
    ("key", "redirect"),
    [
        ("woocommerce", ["/product-category/women/hats-women/", "/product-category/women/"]),
        ("magento", ["/women/hats.html", "/women.html"]),
    ],
)
def test_redirects_follow_the_shops_slugs_which_outlast_a_rename(key, redirect):
    live = live_tree(catalog_of(SHOP + "f,Women > Hats\ng,Women > Bags\n"))
    tree = edits.delete(live.tree, id_of(live.tree, "Women", "Hats"))
    tree = edits.rename(tree, id_of(tree, "Women"), "Ladies")
    assert member(key, export_of(tree, live.catalog, live.tree), "redirects.csv")[1:] == [redirect]


def test_magento_is_not_left_to_create_a_sibling_with_a_taken_url_key(awkward):
    assert any("by hand first: “Misc.”." in warning for warning in FORMATS["magento"].warnings(awkward))


def test_a_product_listed_at_magentos_root_is_no_obstacle_to_the_warnings():
    header = "sku,attribute_set_code,product_type,categories,name\n"
    live = live_tree(catalog_of(header + 'a,Top,simple,"Default Category/=Men,Default Category",Tee\n'))
    assert () in map(tuple, live.catalog.origin.paths)
    warnings = FORMATS["magento"].warnings(export_of(live.tree, live.catalog, live.tree))
    assert any("=Men" in warning for warning in warnings)


def test_algolia_gets_the_full_path_at_each_level():
    live = live_tree(catalog_of("id,category\na,Men > Boots|Men > Hats\n"))
    assert json.loads(written("algolia", export_of(live.tree, live.catalog))) == [
        {"objectID": "a", "hierarchicalCategories": {"lvl0": "Men", "lvl1": ["Men > Boots", "Men > Hats"]}}
    ]


def test_moving_a_product_lists_its_removal_and_addition():
    live = live_tree(catalog_of(SHOP))
    tree = edits.move_products(live.tree, live.catalog, np.array([0]), id_of(live.tree, "Men", "Hats"))
    export = export_of(tree, live.catalog, live.tree)
    for key in "migration", "magento":
        assert member(key, export, "removals.csv")[1:] == [["a", "", "Men > Boots", "Men > Boots"]]
    assert [row[::2] for row in member("migration", export, "additions.csv")[1:]] == [["a", "Men > Hats"]]


def test_a_listing_above_the_home_is_removed_only_when_the_product_leaves_the_branch():
    live = live_tree(catalog_of(SHOP.replace("a,Men > Boots", "a,Men|Men > Boots")))

    def removed(*target):
        tree = edits.move_products(live.tree, live.catalog, np.array([0]), id_of(live.tree, *target))
        return [row[2] for row in member("magento", export_of(tree, live.catalog, live.tree), "removals.csv")[1:]]

    assert (removed("Men", "Hats"), removed("Women", "Bags")) == (["Men > Boots"], ["Men", "Men > Boots"])


def test_redirects_have_no_chains_and_no_loops():
    live = live_tree(catalog_of(SHOP))
    boots, hats = id_of(live.tree, "Men", "Boots"), id_of(live.tree, "Men", "Hats")
    tree = edits.rename(edits.rename(live.tree, hats, "Caps"), boots, "Hats")
    tree = edits.delete(tree, id_of(tree, "Women", "Bags"))
    header, *rows = member("migration", export_of(tree, live.catalog, live.tree), "redirects.csv")
    assert header == ["Redirect from", "Redirect to"]
    assert {"/men/boots", "/women/bags"} == dict(rows).keys()
    assert not dict(rows).keys() & set(dict(rows).values())


def test_near_namesakes_have_distinct_slugs_that_survive_a_reordering():
    live = live_tree(catalog_of("id,category\na,Misc\nb,Misc.\n"))
    export = export_of(edits.reorder(live.tree, id_of(live.tree, "Misc."), 0), live.catalog, live.tree)
    assert [row[:2] for row in member("shopify", export, "collections.csv")[1:]] == [
        ["misc-2", "Misc."],
        ["misc", "Misc"],
    ]
    assert member("migration", export, "redirects.csv")[1:] == []


def test_a_rename_keeps_its_code_and_is_flagged_where_imports_match_by_name():
    live = live_tree(
        catalog_of("id,category\na,h\nb,m\n"), reading("tree", "code,parent,name\nh,,Home\nm,,Men\n").value
    )
    export = export_of(edits.rename(live.tree, id_of(live.tree, "Men"), "Gents"), live.catalog, live.tree)
    assert ["m", "Men", "kept", "m", "Gents"] in member("migration", export, "old-to-new.csv")
    assert member("woocommerce", export, "category-changes.csv")[1:] == [["renamed", "Men", "Gents", "1"]]
    assert any(
        "matches by name" in warning and "“Gents”" in warning for warning in FORMATS["woocommerce"].warnings(export)
    )


def test_akeneo_keeps_its_roots_other_trees_and_variants():
    catalog = catalog_of("sku;family;parent;categories\nA;f;;pots,promo,print\nB1;f;B;pots\nB2;f;B;pots\n")
    outline = reading(
        "tree", "code;parent;label-en_US\npots;master;Pots\nmaster;;Master\nsales;;Sales\npromo;sales;P\n"
    )
    live = live_tree(catalog, outline.value, ["Sales"])
    export = export_of(live.tree, live.catalog, live.tree)
    assert member("akeneo", export, "categories.csv")[1:] == [["master", "", "Master"], ["pots", "master", "Pots"]]
    assert member("akeneo", export, "products.csv")[1:] == [["A", "pots,promo,print"], ["B1", "pots"], ["B2", "pots"]]


def test_woocommerce_keeps_collections_that_were_set_aside():
    live = live_tree(catalog_of('ID,Regular price,Categories\n7,1,"Men > Boots, Sale"\n'), set_aside=["Sale"])
    export = export_of(live.tree, live.catalog, live.tree)
    assert member("woocommerce", export, "products.csv") == [["ID", "Categories"], ["7", "Men > Boots, Sale"]]


def test_shopify_products_keep_their_options_and_own_tags():
    text = (
        "Handle,Title,Type,Tags,Option1 Name,Option1 Value,Variant Price,Image Src\n"
        'top,Top,Tops,"sale, taxonomist:old",Size,S,5,\ntop,,,,,L\xa0long,5,\ntop,,,,,,,x.jpg\n'
    )
    live = live_tree(catalog_of(text))
    export = export_of(live.tree, live.catalog, catalog_file=lambda: (File("a.csv", text.encode()), Options()))
    assert member("shopify", export, "products.csv") == [
        ["Handle", "Title", "Option1 Name", "Option1 Value", "Tags"],
        ["top", "Top", "Size", "S", "sale, taxonomist:tops"],
        ["top", "", "", "L\xa0long", ""],
    ]


def test_no_shopify_product_file_is_made_without_the_options(awkward):
    assert "products.csv" not in zipfile.ZipFile(io.BytesIO(written("shopify", awkward))).namelist()
    assert any("deletes variants" in warning for warning in FORMATS["shopify"].warnings(awkward))


def test_the_change_report_shows_names_as_text():
    live = live_tree(catalog_of(SHOP))
    tree = edits.rename(live.tree, id_of(live.tree, "Men"), "<script>")
    page = written("report", export_of(tree, live.catalog, live.tree)).decode()
    assert "&lt;script&gt;" in page
    assert "&lt;b&gt;won" in page
    assert "<script>" not in page
