import json

import pytest

from algorithms.errors import Refused
from taxonomy_app.files.reading import live_tree
from tests.files import catalog_of, paths_of, places, reading, reasons

PATHS = [("Home",), ("Home", "Pots, Pans"), ("Home", "1/2 inch"), ("Men",), ("Men", "Boots")]
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://shop.test/> .
:h a skos:Concept; skos:prefLabel "Maison"@fr, "Home"@en; skos:narrower :p .
:p a skos:Concept; skos:prefLabel "Pots, Pans" . :i a skos:Concept; skos:prefLabel "1/2 inch"; skos:broader :h .
:m a skos:Concept; skos:prefLabel "Men" . :b a skos:Concept; skos:prefLabel "Boots"; skos:broader :m ."""
TREES = {
    "lines": "Home\nHome > Pots, Pans\nHome > 1/2 inch\nMen > Boots\n",
    "google": "# Version: 1\n1 - Home\n2 - Home > Pots, Pans\n3 - Home > 1/2 inch\n4 - Men\n5 - Men > Boots\n",
    "shopify": "# Format\n\ngid://a/h   : Home\ngid://a/h-1 : Home > Pots, Pans\ngid://a/h-2 : Home > 1/2 inch\n"
    "gid://a/m-1 : Men > Boots\n",
    "children first": "code;parent;label-de_DE;label-en_US\np;h;T;Pots, Pans\ni;h;Z;1/2 inch\nb;m;S;Boots\n"
    "h;;H;Home\nm;;M;Men\n",
    "one root": "id;parent_id;name;position\n1;0;All;0\n2;1;Men;2\n3;1;Home;1\n4;3;Pots, Pans;1\n"
    "5;3;1/2 inch;2\n6;2;Boots;1\n",
    "tiers beat parents": "Unique ID\tParent ID\tName\tTier 1\tTier 2\n1\t1\tHome\tHome\t\n2\t2\tP\tHome\tPots, Pans\n"
    "3\t1\tI\tHome\t1/2 inch\n4\t\tB\tMen\tBoots\n",
    "parents by name": "Parent category;Category\nHome;Pots, Pans\nHome;1/2 inch\nMen;Boots\n",
    "indented": "Level 1;Level 2\nHome;\n;Pots, Pans\n;1/2 inch\nMen;\n;Boots\n",
    "levels without a header": "1;Home;\n2;Home;Pots, Pans\n3;Home;1/2 inch\n4;Men;Boots\n",
    "nested json": json.dumps(
        [
            {"name": "Home", "children": [{"name": "Pots, Pans"}, {"name": "1/2 inch"}]},
            {"name": "Men", "children": [{"name": "Boots", "children": []}]},
        ]
    ),
    "an unknown name for the paths": "code;text\na;Home > Pots, Pans\nb;Home > 1/2 inch\nc;Men > Boots\n",
    "spaces": "Home\n  Pots, Pans\n  1/2 inch\nMen\n  Boots\n",
    "tabs": "Home\n\tPots, Pans\n\t1/2 inch\nMen\n\tBoots\n",
    "bullets": "- Home\n    - Pots, Pans\n    - 1/2 inch\n- Men\n    - Boots\n",
    "dashes": "Category\nHome\n— Pots, Pans\n— 1/2 inch\nMen\n— Boots\n",
    "level numbers": "Tier;Name\nTier 1;Home\nTier 2;Pots, Pans\nTier 2;1/2 inch\nTier 1;Men\nTier 2;Boots\n",
    "an unknown name for the codes": "nr;parent;name\n7;;Home\n8;7;Pots, Pans\n9;7;1/2 inch\n5;;Men\n6;5;Boots\n",
    "names in names": json.dumps({"Home": {"Pots, Pans": {}, "1/2 inch": None}, "Men": ["Boots"]}),
    "subcategories": json.dumps(
        [{"title": "Home", "subCategories": ["Pots, Pans", "1/2 inch"]}, {"title": "Men", "subCategories": ["Boots"]}]
    ),
    "skos": SKOS,
}


@pytest.mark.parametrize("shape", TREES)
def test_each_shape_gives_the_same_tree(shape):
    assert paths_of(TREES[shape], "tree") == PATHS


def test_codes_are_kept_and_a_root_of_the_file_is_counted():
    assert reading("tree", TREES["google"]).value.tree.labels.codes.tolist() == ["", "1", "2", "3", "4", "5"]
    assert (reading("tree", TREES["google"]).records, reading("tree", TREES["one root"]).records) == (5, 6)


def test_namesakes_and_near_namesakes_are_kept_apart():
    assert len(paths_of("Men > Boots\nWomen > Boots\nMisc\nMisc.\n")) == 6


def test_namesakes_are_told_apart_by_their_parents_names():
    assert paths_of("Parent,Child\nMen,Boots\nWomen,Boots\n") == [
        ("Men",),
        ("Men", "Boots"),
        ("Women",),
        ("Women", "Boots"),
    ]


def test_a_rule_that_is_none_is_refused():
    with pytest.raises(Refused, match="is not a rule"):
        paths_of('[{"id": 1, "parent": null, "name": "All", "rule": {"values": 3}}]')


def test_a_loop_is_refused_with_its_row():
    with pytest.raises(Refused, match=r"Row [34]: “[ab]” is among its own ancestors"):
        paths_of("code,parent\ntop,\na,b\nb,a\n")


def test_a_missing_parent_is_noted():
    result = reading("tree", "code,parent,name\ntop,,Top\na,top,A\nb,gone,B\nc,c,C\n")
    assert list(reasons(result, "note").values()) == [[4, 5]]


@pytest.mark.parametrize("cell", ["5", "Men > Boots", "men > boots", "Boots", "All > Men > Boots", '"2,6"'])
def test_a_catalog_joins_a_tree_file_by_code_path_or_name(cell):
    catalog = catalog_of(f"id,category\na,{cell.replace('5', '6')}\nb,Nowhere\n")
    live = live_tree(catalog, reading("tree", TREES["one root"]).value)
    assert places(live.tree, catalog.ids) == {"a": {("Men", "Boots")}, "b": {()}}
    assert "The catalog names categories that the tree file lacks: “Nowhere”." in live.notes


def test_a_tree_file_may_place_the_products_itself():
    catalog = catalog_of("id,title\na,Pot\nb,Pan\n")
    live = live_tree(catalog, reading("tree", "sku,path\nb,Home > Pans\nz,Home\n").value)
    assert places(live.tree, catalog.ids) == {"a": {()}, "b": {("Home", "Pans")}}
    assert "“z”" in live.notes[0]


def test_setting_a_collection_aside_lowers_the_bounds_that_it_raised():
    first = live_tree(catalog_of("id,category\na,Men > Boots|Sale > Boots\nb,Sale\n"))
    assert (first.collections, first.catalog.bounds(1).tolist()) == (["Sale"], [2, 1])
    second = live_tree(first.catalog, set_aside=["sale"])
    assert places(second.tree, "ab") == {"a": {("Men", "Boots")}, "b": {()}}
    assert (second.collections, second.catalog.bounds(1).tolist()) == (["Sale"], [1, 1])


def test_without_categories_there_is_no_live_tree():
    assert live_tree(catalog_of("id,title\na,Pot\n")) is None


def test_a_collection_that_is_set_aside_leaves_the_attributes_made_from_paths():
    rows = "sku,name,categories,attribute_set_code\n"
    rows += 'a,Gobi&reg; Tee,"Shop/Men/Tees,Shop/Sale/Summer",Top\nb,Boot,Shop/Salerno/Boots,Top\n'
    catalog = live_tree(catalog_of(rows), set_aside=["sale"]).catalog
    assert [list(attribute.values) for attribute in catalog.attributes] == [["Men", "Salerno"], ["Tees", "Boots"]]
    assert catalog.titles[0] == "Gobi® Tee"
