import pytest
from django.urls import reverse

from algorithms.tree import Lock
from taxonomy_app.actions.datasets import refresh, start_refresh
from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.history import copy_tree, undo
from taxonomy_app.actions.searches import change_cleaning, override_searches
from taxonomy_app.reports.problem import problem_of
from taxonomy_app.reports.trees import live_revision, state_of, tree_of
from taxonomy_app.reports.updates import arrivals, earlier_datasets
from tests.shop import SEARCHES, catalog_csv, catalog_rows, finished, imported, searches_csv

NEW_PRODUCTS = [
    ("N1", "Alder Red Boot 61", "Footwear > Boots", 5, 20, "Alder", "Red"),
    ("N2", "Garden Trampoline", "Toys > Outdoor", 5, 20, "Dune", "Green"),
]
NEWER_SEARCHES = SEARCHES | {"tents": 400, "shirts": 10, "cedar boots": 30}


def category(taxonomy, name):
    labels = tree_of(taxonomy.head).labels
    return int(labels.ids[labels.names.tolist().index(name)])


def home_of(taxonomy, product):
    taxonomy.refresh_from_db()
    state = state_of(taxonomy.head)
    [home] = state.tree.homes[state.problem.catalog.positions([product])[0]]
    return state.tree.labels.names[home]


@pytest.fixture
def mine(shop):
    """An edited copy of the live tree, after a newer catalog and a newer log."""
    taxonomy = copy_tree(live_revision(shop), name="Mine", author=None)
    boots = category(taxonomy, "Boots")
    edit(taxonomy, 1, None, "rename", {"category": boots, "name": "Wellies"})
    edit(taxonomy, 2, None, "move_products", {"products": ["S20"], "target": category(taxonomy, "Tents")})
    edit(taxonomy, 3, None, "lock", {"category": category(taxonomy, "Sandals"), "scope": "category"})
    override_searches(shop, ["red"], weight=99)
    imported(shop, "catalog", catalog_csv([*NEW_PRODUCTS, *catalog_rows()[:1:-1]]))
    imported(shop, "queries", searches_csv(NEWER_SEARCHES))
    return shop.trees.get(pk=taxonomy.pk)


def listed(api, name, *rows, query=""):
    return api.get(reverse(name, args=[row.pk for row in rows]) + query).data["results"]


def test_edits_locks_and_overrides_carry_over_and_new_products_are_placed(shop, mine):
    labels, sets = tree_of(mine.head).labels, problem_of(shop).sets
    assert (home_of(mine, "S20"), home_of(mine, "N1")) == ("Tents", "Wellies")
    assert labels.names[labels.locks == Lock.CATEGORY].tolist() == ["Sandals"]
    assert sets.weights[sets.texts == "red"].tolist() == [99]


def test_older_versions_keep_their_own_data(as_viewer, mine):
    first = mine.revisions.get(number=1)
    assert state_of(first).problem.catalog.ids[0] == "S01"
    assert state_of(first).metrics.coverage == pytest.approx(357 / (565 + 94))
    assert as_viewer.get(first.get_absolute_url()).status_code == 200


def test_the_live_tree_follows_the_upload_and_keeps_its_ids(shop, mine):
    live = shop.trees.get(live=True)
    assert home_of(live, "N2") == "Outdoor"
    assert category(live, "Tents") == category(mine, "Tents")


def test_a_catalog_and_a_log_count_as_one_update(shop, mine):
    [before] = earlier_datasets(shop)
    assert before == mine.revisions.get(number=1).dataset
    current = shop.dataset
    imported(shop, "queries", searches_csv())
    assert earlier_datasets(shop) == [current, before]


def test_the_api_lists_what_changed(api_viewer, shop, mine):
    def column(name, field, *rows, query=""):
        return [row[field] for row in listed(api_viewer, name, *rows, query=query)]

    assert column("api-retired-products", "id", shop, mine) == ["S01", "S02"]
    assert column("api-new-products", "id", shop, mine) == ["N2", "N1"]
    assert column("api-trends", "text", shop) == ["tents", "cedar boots"]
    assert column("api-trends", "text", shop, query="?direction=falling")[0] == "shirts"
    assert column("api-newly-uncovered", "text", shop, mine) == ["cedar boots", "trampoline"]


@pytest.mark.parametrize(
    ("show", "words"),
    [("review", "Garden Trampoline"), ("new", "Wellies"), ("retired", "Red Shirt 1"), ("uncovered", "cedar boots"),
     ("rising", "tents"), ("falling", "shirts")],
)  # fmt: skip
def test_the_page_lists_what_changed(as_viewer, shop, mine, show, words):
    assert words in as_viewer.get(reverse("updates-report", args=[shop.pk]), {"show": show}).text


def test_a_doubtful_product_waits_until_it_is_accepted(as_editor, shop, mine):
    assert arrivals(mine).items == ["N2"]
    as_editor.post(reverse("review", args=[shop.pk, mine.pk]), {"id": ["N2"]})
    assert arrivals(mine).items == []


def test_moving_a_doubtful_product_settles_it_until_that_is_undone(api_editor, shop, mine):
    url = reverse("api-review", args=[shop.pk, mine.pk])
    assert api_editor.post(url, {"products": ["N1"]}).status_code == 400
    api_editor.post(url, {"products": ["N2"], "target": category(mine, "Jackets")})
    assert (home_of(mine, "N2"), arrivals(mine).items) == ("Jackets", [])
    undo(mine.head, None)
    assert [row["id"] for row in listed(api_editor, "api-review", shop, mine)] == ["N2"]


@pytest.fixture
def loosened(shop):
    """Two boots were moved to the tents, which both searches could bear until most boots were retired."""
    taxonomy = copy_tree(live_revision(shop), name="Mine", author=None)
    edit(taxonomy, 1, None, "move_products", {"products": ["S25", "S26"], "target": category(taxonomy, "Tents")})
    imported(shop, "catalog", catalog_csv(catalog_rows()[:30] + catalog_rows()[36:]))
    return shop.trees.get(pk=taxonomy.pk)


def test_lost_searches_are_won_back_by_a_proposal_that_moves_nothing_until_accepted(
    api_editor, shop, loosened, run_jobs
):
    ids, head = [shop.pk, loosened.pk], loosened.head
    assert "boots" in [row["text"] for row in listed(api_editor, "api-newly-uncovered", shop, loosened)]
    job = api_editor.post(reverse("api-win-back", args=ids)).data
    run_jobs()
    proposal = shop.jobs.get(pk=job["id"]).result["proposal"]
    review = api_editor.get(reverse("api-proposal", args=[*ids, proposal])).data
    [move] = review["moves"]
    assert (review["price"]["gained"], review["price"]["lost"], review["added"]) == (["boots"], [], [])
    assert (move["before"], move["after"], home_of(loosened, move["id"])) == ("Tents", "Boots", "Tents")
    assert loosened.head == head
    api_editor.post(reverse("api-proposal-accept", args=[*ids, proposal]))
    assert (home_of(loosened, move["id"]), loosened.runs) == ("Boots", {})


def test_the_page_leads_from_the_loss_to_the_proposal(as_editor, shop, loosened, run_jobs):
    url = reverse("win-back", args=[shop.pk, loosened.pk])
    assert url in as_editor.get(reverse("updates-report", args=[shop.pk])).text
    job = as_editor.post(url).url
    run_jobs()
    assert "Alder Red Boot" in as_editor.get(job, follow=True).text.partition("Proposal: win back")[2]


def test_there_is_nothing_to_win_back_for_the_live_tree_or_one_built_since(api_editor, shop, loosened):
    for tree in shop.trees.get(live=True), copy_tree(loosened.head, name="Later", author=None):
        assert api_editor.post(reverse("api-win-back", args=[shop.pk, tree.pk])).status_code == 400


def test_an_edit_made_while_the_data_changes_is_not_lost(shop, run_jobs):
    taxonomy = copy_tree(live_revision(shop), name="Mine", author=None)
    job = change_cleaning(shop, None, {"min_count": 10})
    shop.jobs.update(status="done")
    commit = refresh(job, lambda *_: False)
    edit(taxonomy, 1, None, "rename", {"category": category(taxonomy, "Boots"), "name": "Wellies"})
    commit()
    run_jobs()
    assert home_of(taxonomy, "S25") == "Wellies"
    assert taxonomy.head.dataset == shop.dataset


def test_refreshing_current_data_changes_nothing(shop):
    before = shop.dataset, live_revision(shop)
    finished(start_refresh(shop, None))
    assert (shop.dataset, live_revision(shop)) == before


def test_a_live_tree_that_the_newer_catalog_lacks_is_kept_as_an_ordinary_tree(shop):
    imported(shop, "catalog", "id,title\nS01,Shirt\nS25,Boot\n")
    former = shop.trees.get()
    assert (former.live, former.name, home_of(former, "S25")) == (False, "Former live tree", "Boots")
