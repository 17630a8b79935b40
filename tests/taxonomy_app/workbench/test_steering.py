from dataclasses import asdict

import pytest

from taxonomy_app.actions import history
from taxonomy_app.reports.runs import run_sets
from taxonomy_app.reports.steering import Adjustment
from taxonomy_app.reports.uncovered import case_of
from tests.desk import Desk
from tests.shop import imported


def weights_of_a_run(revision, category, *adjustments):
    sets = run_sets(revision, category, adjustments)
    return dict(zip(sets.texts, sets.weights.tolist(), strict=True))


def remember(desk, category, **adjustment):
    history.remember(desk.taxonomy, category, searches=[asdict(Adjustment(**adjustment))])


def test_a_raised_weight_outbids_the_weights_that_were_raised_before(desk):
    desk.edit("cover", search="red")
    remember(desk, desk["Clothing"], search="shirts", weight=90_000)
    earlier = weights_of_a_run(desk.head, desk.root)
    assert case_of(desk.head, "alder shirts", "search")[1].raised_weight > earlier["shirts"] + earlier["red"]
    desk.edit("cover", search="alder shirts")
    assert weights_of_a_run(desk.head, desk.root)["alder shirts"] > earlier["shirts"]


@pytest.mark.parametrize("holder", ["Clothing", "Shirts", "Tents"])
def test_covering_a_search_overrules_a_low_weight_wherever_that_is_remembered(desk, holder):
    remember(desk, desk[holder], search="red shirts", weight=0)
    desk.edit("cover", search="red shirts")
    assert weights_of_a_run(desk.head, desk.root)["red shirts"] >= 200


def test_a_copy_of_an_older_version_remembers_nothing_of_later_categories(desk):
    first = desk.head
    desk.edit("add", category=desk.root, name="Sale")
    remember(desk, desk["Sale"], search="red", weight=0)
    desk.pk = history.copy_tree(desk.taxonomy.revisions.get(number=first.number), name="Again", author=None).pk
    desk.edit("add", category=desk.root, name="New in")
    assert weights_of_a_run(desk.head, desk.root)["red"] > 0


def test_a_weight_for_a_live_category_leaves_the_search_with_the_same_text_alone(project, owner):
    imported(
        project,
        "catalog",
        "id,title,category\n1,red boots,boots\n2,blue boots,hats\n3,cap,hats\n",
        "catalog.csv",
        owner,
    )
    imported(project, "queries", "query,count\nboots,7\n", "queries.csv", owner)
    desk = Desk(project, owner)
    sets = run_sets(desk.head, desk.root, [Adjustment("boots", "existing", weight=99)])
    assert (sets.texts.tolist(), sets.weights.tolist()) == (["boots", "boots"], [7, 99])
