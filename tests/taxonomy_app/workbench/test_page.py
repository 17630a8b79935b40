import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from taxonomy_app.models import Comment, Proposal
from taxonomy_app.reports import swaps
from taxonomy_app.reports.trees import live_revision
from taxonomy_app.reports.uncovered import uncovered_rows
from tests.desk import contents, forget_cached_trees


@pytest.fixture
def htmx(desk, as_editor):
    """Make a request as the page would, from the page at `?<shown>`."""

    def request(method, name, /, *route, shown="", **data):
        headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{desk.url()}?{shown}"}
        data = ({"base": desk.head.number} if method == "post" else {}) | data
        return getattr(as_editor, method)(desk.url(name, *route), data, headers=headers)

    return request


def listed(response):
    return re.findall(r'<span class="branch-name"[^>]*>(.*?)</span>', response.text)


def toast(response):
    return json.loads(response["HX-Trigger"])["toasts"]["toasts"][0]["text"]


def test_the_page_opens_the_way_to_the_selected_category_and_nothing_else(desk, as_editor):
    response = as_editor.get(desk.url(), {"category": desk["Boots"]})
    assert set(listed(response)) == {"All products", "Camping", "Clothing", "Footwear", "Boots", "Sandals"}
    assert "Alder Red Boot 25" in response.text


@pytest.mark.parametrize("query", ["category=x", "category=999", "tab=nothing", "page=-1", "find=%00", "words=%ff"])
def test_a_mangled_address_still_opens(desk, as_editor, query):
    assert as_editor.get(f"{desk.url()}?{query}").status_code == 200


def test_the_selected_category_shows_its_subcategories_on_opening_and_after_a_split(desk, as_editor, htmx):
    assert "Boots" in listed(as_editor.get(desk.url(), {"category": desk["Footwear"]}))
    response = htmx("post", "workbench-edit", "split_by_attribute", category=desk["Boots"], attribute="brand")
    assert "Alder" in listed(response)


def test_the_root_sums_up_what_is_won_and_lost_on_the_live_tree(desk, as_viewer):
    live = desk.state.coverage
    desk.edit("cover", search="alder shirts")
    desk.edit("delete", category=desk["Boots"])
    summary = as_viewer.get(desk.url()).context["category"]["summary"]
    assert summary.live == (pytest.approx(live.score), live.covered.sum(), 8)
    assert summary.standing == (pytest.approx(live.score + (80 - 100) / 565), live.covered.sum(), 8)
    assert [(match.text, share) for match, share in summary.wins] == [("alder shirts", pytest.approx(80 / 565))]
    assert summary.lost == ["boots"]


def test_a_category_is_split_by_words_that_nobody_searched_for(desk, htmx):
    offered = htmx("get", "workbench-dialog", "split_by_search", category=desk["Footwear"], find="cedar sandals")
    assert re.search(r"Your own words.*4 products", offered.text, re.DOTALL)
    htmx("post", "workbench-edit", "split_by_search", category=desk["Footwear"], search="cedar sandals")
    assert desk.own("Cedar sandals") == ["S45", "S46", "S47", "S48"]
    assert "finds no product" in toast(
        htmx("post", "workbench-edit", "split_by_search", category=desk.root, search="?")
    )


@pytest.mark.parametrize("asked", [{"search": "red jackets"}, {"search": "brand: Alder", "source": "attribute"}])
@pytest.mark.parametrize("change", [{"ignored": "true"}, {"threshold": "0.1"}])
def test_letting_one_off_is_taken_back_in_the_same_place(htmx, asked, change):
    def offers_to_restore(**query):
        return f"Restore {asked['search']}" in htmx("get", "workbench", **asked | query).text

    htmx("post", "workbench-override", **asked, **change)
    assert offers_to_restore()
    assert offers_to_restore(search="")
    htmx("post", "workbench-restore", **asked)
    assert not offers_to_restore()
    assert "Cover this" in htmx("get", "workbench", **asked).text


def test_next_leads_down_the_uncovered_list_also_from_a_search_just_covered(desk, htmx):
    first, second = desk.state.problem.sets.texts[uncovered_rows(desk.head, "search")[:2]]
    desk.edit("cover", search=first)
    assert f'title="{second}">Next' in htmx("get", "workbench", search=first).text


def test_a_link_redraws_only_its_own_pane_and_keeps_the_rest_of_the_address(desk, htmx):
    response = htmx("get", "workbench", shown=f"category={desk['Boots']}&page=2", search="red")
    assert 'id="uncovered"' in response.text
    assert 'id="category"' not in response.text
    assert response["HX-Replace-Url"] == f"{desk.url()}?category={desk['Boots']}&page=2&search=red"


def test_a_redraw_keeps_open_what_is_open(desk, as_editor):
    headers = {"HX-Request": "true", "X-Open-Categories": f"{desk.root},{desk['Camping']}"}
    assert "Tents" in listed(as_editor.get(desk.url(), {"pane": "outline"}, headers=headers))


def test_finding_a_category_shows_where_it_is(htmx):
    response = htmx("get", "workbench", find="SAND")
    assert listed(response) == ["Sandals"]
    assert "<small>Footwear</small>" in response.text


def test_an_edit_names_the_searches_that_it_lost(desk, htmx):
    response = htmx("post", "workbench-edit", "delete", category=desk["Shirts"])
    assert re.search(r"Lost 1:</b> shirts<", response.text)
    assert response["HX-Push-Url"].endswith(f"?category={desk['Clothing']}")


def test_a_preview_prices_an_edit_and_saves_nothing(desk, htmx):
    response = htmx("get", "workbench-preview", "merge", category=desk["Shirts"], target=desk["Jackets"])
    assert "Searches lost: 2" in response.text
    assert desk.head.number == 1


def test_moving_a_category_under_its_own_descendant_is_refused(desk, htmx):
    before = contents(desk.tree)
    response = htmx("post", "workbench-edit", "move", category=desk["Clothing"], target=desk["Shirts"])
    assert (response.status_code, contents(desk.tree), desk.head.number) == (422, before, 1)
    assert "cannot go inside itself" in toast(response)


def test_deleting_a_category_leaves_its_products_in_the_parent_until_undo(desk, htmx):
    shirts = desk.own("Shirts")
    htmx("post", "workbench-edit", "delete", category=desk["Shirts"])
    assert desk.own("Clothing") == shirts
    htmx("post", "workbench-undo")
    assert (desk.own("Clothing"), desk.own("Shirts")) == ([], shirts)


def test_undoing_the_selected_category_selects_its_parent(desk, htmx):
    desk.edit("add", category=desk["Boots"], name="Wellingtons")
    response = htmx("post", "workbench-undo", shown=f"category={desk['Wellingtons']}")
    assert response["HX-Push-Url"].endswith(f"?category={desk['Boots']}")


def test_reordering_the_last_of_400_siblings_persists(desk, htmx):
    desk.widen(400)
    response = htmx("post", "workbench-edit", "reorder", category=desk["C400"], index=398)
    assert listed(response)[-3:] == ["C398", "C400", "C399"]
    forget_cached_trees()
    assert desk.children("All")[-3:] == ["C398", "C400", "C399"]


def test_a_tree_of_10000_categories_opens_with_a_page_of_rows_and_no_more_queries(desk, as_editor):
    def open_page(count):
        desk.widen(count)
        as_editor.get(desk.url())
        with CaptureQueriesContext(connection) as queries:
            return len(listed(as_editor.get(desk.url()))), len(queries)

    (_, few), (rows, many) = open_page(10), open_page(10_000)
    assert (rows, many) == (51, few)


def test_a_gap_lists_its_nearest_page_and_leaves_a_smaller_gap(desk, htmx):
    desk.widen(400)
    response = htmx("get", "workbench-children", category=desk.root, start=0, stop=120, upward=True)
    assert listed(response) == [f"C{n}" for n in range(71, 121)]
    assert "70 earlier" in response.text


def test_a_stale_edit_is_a_conflict_that_asks_for_a_redraw(desk, htmx):
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    response = htmx("post", "workbench-edit", "rename", base=1, category=desk["Tents"], name="Shelters")
    assert response.status_code == 409
    assert "stale" in json.loads(response["HX-Trigger"])


@pytest.mark.parametrize("name", ["<script>x</script>", "Pots, Pans", "1/2 inch", "Guides\\Manuals", "A > B"])
def test_a_name_stays_text(desk, htmx, name):
    response = htmx("post", "workbench-edit", "rename", category=desk["Shirts"], name=name)
    assert name in desk.children("Clothing")
    assert name.replace("<", "&lt;").replace(">", "&gt;") in listed(response)
    assert "<script>" not in response.text


@pytest.mark.parametrize("tab", ["products", "searches", "attributes", "rerun", "comments"])
def test_a_viewer_sees_no_edit_controls(desk, as_viewer, as_editor, tab):
    query = {"category": desk["Clothing"], "tab": tab}
    assert "hx-post" in as_editor.get(desk.url(), query).text
    assert not re.search('hx-post|draggable="true|data-rename|Copy to edit', as_viewer.get(desk.url(), query).text)


def test_the_live_tree_and_older_versions_are_read_only_and_can_be_copied(desk, as_editor):
    desk.edit("rename", category=desk["Camping"], name="Outdoors")
    for url in live_revision(desk.project).taxonomy.get_absolute_url(), desk.url() + "?version=1":
        response = as_editor.get(url)
        assert "Camping" in listed(response)
        assert "hx-post" not in response.text
        assert "Copy to edit" in response.text


def test_a_link_to_the_newest_version_opens_it_for_editing(desk, as_editor):
    response = as_editor.get(desk.url(), {"version": 1, "category": desk["Boots"]})
    assert response.url == f"{desk.url()}?category={desk['Boots']}"


def test_the_move_dialog_offers_no_place_inside_the_category_itself(desk, htmx):
    response = htmx("get", "workbench-dialog", "move", category=desk["Clothing"], find="ts")
    offered = {int(value) for value in re.findall(r'name="target" value="(\d+)"', response.text)}
    assert offered == {desk["All products"], desk["Boots"], desk["Tents"]}


def test_swaps_on_a_huge_subtree_come_a_few_at_a_time(desk, htmx, monkeypatch):
    monkeypatch.setattr(swaps, "STEP", 60)
    first, last = (htmx("get", "workbench-swaps", steps=steps).text for steps in (1, 9))
    assert first.count('name="attribute"') == 1 < last.count('name="attribute"')
    assert "steps=2" in first
    assert "steps=" not in last


def test_a_comment_follows_its_category_and_only_its_author_deletes_it(desk, htmx, as_owner, as_viewer):
    shirts = desk["Shirts"]
    htmx("post", "workbench-comment", shown=f"category={shirts}", text="Keep <this>")
    desk.edit("move", category=shirts, target=desk["Camping"])
    assert "Keep &lt;this&gt;" in as_viewer.get(desk.url(), {"category": shirts, "tab": "comments"}).text
    comment = Comment.objects.get()
    as_owner.post(desk.url("workbench-uncomment", comment.pk))
    assert Comment.objects.exists()
    htmx("post", "workbench-uncomment", comment.pk)
    assert not Comment.objects.exists()


def test_the_rerun_form_takes_many_searches_and_single_ones(desk, htmx, run_jobs):
    rows = {
        "search": ["shirts", "red shirts"],
        "source": ["search"] * 2,
        "weight": ["", "7"],
        "own_threshold": ["", ""],
    }
    form = {"containing": "red", "factor": "3", "threshold": "0.7", "effort": "quick"}
    htmx("post", "workbench-rerun", shown=f"category={desk['Clothing']}", **rows, **form)
    run_jobs()
    proposal = Proposal.objects.get()
    assert proposal.settings["threshold"] == 0.7
    assert [(one["search"], one["containing"], one["factor"], one["weight"]) for one in proposal.searches] == [
        (None, "red", 3, None),
        ("red shirts", "", None, 7),
    ]


def test_a_proposal_is_accepted_only_at_the_price_on_screen_and_can_always_be_discarded(desk, htmx, run_jobs):
    shown = f"category={desk['Clothing']}"
    htmx("post", "workbench-rerun", shown=shown, effort="quick")
    run_jobs()
    proposal = Proposal.objects.get().pk
    desk.edit("delete", category=desk["Boots"])
    assert htmx("post", "workbench-accept", proposal, base=1).status_code == 409
    assert 'id="accept"' in htmx("get", "workbench", shown=shown, tab="rerun").text
    desk.edit("delete", category=desk["Shirts"])
    assert re.findall('id="(accept|discard)"', htmx("get", "workbench", shown=shown, tab="rerun").text) == ["discard"]


def test_a_rerun_of_a_category_that_is_gone_does_not_fall_on_the_whole_tree(desk, htmx):
    gone = desk["Clothing"]
    desk.edit("delete", category=gone)
    assert "has been removed" in toast(htmx("post", "workbench-rerun", shown=f"category={gone}"))


@pytest.mark.parametrize("source", ["search", "existing", "attribute", "products"])
def test_each_list_of_what_is_not_covered_has_its_entries(desk, htmx, source):
    desk.edit("merge", category=desk["Tents"], target=desk["Clothing"])
    expected = {
        "search": "alder shirts",
        "existing": "Camping &gt; Tents",
        "attribute": "brand: Alder",
        "products": "Tent",
    }
    assert expected[source] in htmx("get", "workbench", source=source).text
