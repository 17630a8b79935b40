import re

import pytest
from django.urls import reverse

from taxonomy_app.templatetags.display import path_end
from tests.shop import imported, searches_csv


def bar(response, name):
    links = re.search(rf'<nav [^>]*aria-label="{name}">(.*?)</nav>', response.text, re.DOTALL)[1]
    return {label: url for url, label in re.findall(r'href="([^"]*)"[^>]*>([^<]*)<', links)}


def test_trees_leads_to_the_tree_last_worked_on(shop, shop_tree, as_viewer):
    assert bar(as_viewer.get(reverse("searches", args=[shop.pk])), "Project")["Trees"] == shop_tree.get_absolute_url()


def test_an_empty_project_offers_no_trees(project, as_viewer):
    assert list(bar(as_viewer.get(project.get_absolute_url()), "Project")) == [
        "Overview",
        "Data",
        "Compare",
        "Settings",
    ]


def test_the_tabs_of_a_tree_stay_on_an_older_version_but_never_pin_the_latest(shop, shop_tree, as_viewer):
    imported(shop, "queries", searches_csv())
    coverage, export = (reverse(name, args=[shop.pk, shop_tree.pk]) for name in ("coverage", "export"))
    older, latest = (as_viewer.get(coverage, {"version": number}) for number in (1, 2))
    assert "Version 1, not the latest" in older.text
    assert bar(older, "Section")["Export"] == f"{export}?version=1"
    assert bar(latest, "Section")["Export"] == export


@pytest.mark.parametrize(("length", "shown"), [(19, "Men > Shoes > Boots"), (18, "… > Shoes > Boots"), (3, "Boots")])
def test_a_long_path_keeps_its_end(length, shown):
    assert path_end("Men > Shoes > Boots", length) == shown
