import pytest

from taxonomy_app.actions.edits import VERBS
from tests.desk import contents


@pytest.fixture
def api(desk, api_editor):
    def request(method, name, /, *route, status=200, **data):
        send = getattr(api_editor, method)
        response = send(desk.url(f"api-{name}", *route), data, **({"format": "json"} if method == "post" else {}))
        assert response.status_code == status, response.data
        return response.data

    return request


def examples(desk):
    shirts, clothing, tents = desk["Shirts"], desk["Clothing"], desk["Tents"]
    return {
        "rename": {"category": shirts, "name": "Tops"},
        "add": {"category": clothing, "name": "Hats"},
        "move": {"category": shirts, "target": tents},
        "reorder": {"category": desk[desk.children("Clothing")[1]], "index": 0},
        "merge": {"category": shirts, "target": tents},
        "delete": {"category": shirts},
        "lock": {"category": clothing, "scope": "subtree"},
        "move_products": {"products": ["S01", "S02", "S03"], "target": tents},
        "move_matching": {"category": clothing, "words": "red", "target": tents},
        "split_by_search": {"category": shirts, "search": "alder shirts"},
        "split_by_attribute": {"category": shirts, "attribute": "colour"},
        "rebuild": {"category": clothing, "attribute": "brand"},
        "cover": {"search": "red jackets"},
    }


def test_every_verb_does_what_its_preview_said_and_is_one_step_to_undo(desk, api):
    start = contents(desk.tree)
    for verb in VERBS:
        arguments = examples(desk)[verb] | {"base": desk.head.number}
        preview = api("post", f"edit-{verb}", preview=True, **arguments)
        assert contents(desk.tree) == start
        made = api("post", f"edit-{verb}", **arguments)
        assert contents(desk.tree) != start
        assert made == preview | {"version": preview["version"] + 1}
        assert api("post", "undo", base=made["version"])["price"]["gained"] == made["price"]["lost"]
        assert contents(desk.tree) == start


def test_a_stale_edit_is_a_conflict(desk, api):
    desk.edit("delete", category=desk["Tents"])
    assert api("post", "edit-delete", status=409, base=1, category=desk["Boots"])["error"]["code"] == "stale"


def test_an_unknown_product_is_named_and_nothing_moves(desk, api):
    refused = api("post", "edit-move_products", status=400, base=1, products=["S01", "1"], target=desk["Tents"])
    assert refused["error"]["message"] == "The catalog has no product “1”."
    assert desk.head.number == 1


def test_the_metrics_come_with_their_change_from_the_last_edit_and_the_live_tree(desk, api):
    desk.edit("cover", search="alder shirts")
    desk.edit("delete", category=desk["Boots"])
    board = api("get", "metrics")
    assert (board["last_edit"]["gained"], board["last_edit"]["lost"]) == ([], ["boots"])
    assert (board["against_live"]["gained"], board["against_live"]["lost"]) == (["alder shirts"], ["boots"])
    assert board["against_live"]["change"]["coverage"] == pytest.approx((80 - 100) / 565)


def test_categories_are_browsed_by_parent_or_by_name(desk, api):
    children = api("get", "categories", under=desk["Footwear"])["results"]
    assert [(row["name"], row["products"], row["searches"]) for row in children] == [
        ("Boots", 12, 1),
        ("Sandals", 12, 1),
    ]
    assert [row["name"] for row in api("get", "categories", q="wear")["results"]] == ["Footwear"]
    api("get", "category", 999, status=404)


def test_products_are_paged_by_popularity(desk, api):
    page = api("get", "category-products", desk["Clothing"], q="birch", page=2, page_size=3)
    assert (page["count"], [row["id"] for row in page["results"]]) == (8, ["S08", "S17", "S18"])


def test_a_category_lists_the_searches_that_it_covers_first(desk, api):
    rows = api("get", "category-searches", desk["Footwear"])["results"]
    assert [(row["text"], row["covered"]) for row in rows[:2]] == [("footwear", True), ("boots", True)]


def test_swaps_come_best_first_at_the_price_of_the_edit(desk, api):
    swaps = [row for row in api("get", "category-swaps", desk["Clothing"])["results"] if row["change"]]
    changes = [round(row["change"]["coverage"], 9) for row in swaps]
    assert changes == sorted(changes, reverse=True)
    assert {row["attribute"]: row["label"] for row in swaps}["Subcategory"] == "Live tree, level 2"
    made = api("post", "edit-rebuild", base=1, category=desk["Clothing"], attribute=swaps[0]["attribute"])
    assert made["price"]["change"] == pytest.approx(swaps[0]["change"])


def test_comments_are_added_listed_and_deleted(desk, api):
    comment = api("post", "comments", desk["Boots"], status=201, text="Split by height?")
    assert [(row["author"], row["text"]) for row in api("get", "comments", desk["Boots"])["results"]] == [
        ("editor", "Split by height?")
    ]
    api("delete", "comment", comment["id"], status=204)
    assert api("get", "comments", desk["Boots"])["count"] == 0


def test_uncovered_searches_come_heaviest_first_with_reasons(api):
    rows = api("get", "uncovered")["results"]
    assert [row["text"] for row in rows[:3]] == ["alder shirts", "red jackets", "birch boots"]
    assert {row["text"]: row["kind"] for row in rows}["trampoline"] == "no-results"


@pytest.mark.parametrize("step", ["lowered", "ignored"])
def test_a_step_costs_what_was_quoted_and_is_no_gain_on_the_live_tree(api, step):
    quoted = api("get", "uncovered-steps", search="red jackets")
    change = {"lowered": {"threshold": quoted["case"]["reachable_threshold"]}, "ignored": {"ignored": True}}[step]
    api("post", "uncovered-override", status=204, search="red jackets", **change)
    board = api("get", "metrics")
    assert board["metrics"]["coverage"] == pytest.approx(quoted["steps"][f"coverage_if_{step}"])
    assert board["against_live"]["change"]["coverage"] == 0
    api("post", "uncovered-restore", status=204, search="red jackets")
    assert api("get", "uncovered-steps", search="red jackets") == quoted


def test_a_candidate_can_be_ignored_restored_and_covered(api):
    def uncovered():
        return [row["text"] for row in api("get", "uncovered", source="attribute")["results"]]

    alder = {"search": "brand: Alder", "source": "attribute"}
    api("post", "uncovered-override", status=204, ignored=True, **alder)
    assert "brand: Alder" not in uncovered()
    api("post", "uncovered-restore", status=204, **alder)
    assert "brand: Alder" in uncovered()
    api("post", "edit-cover", base=1, **alder)
    assert "brand: Alder" not in uncovered()


@pytest.fixture
def propose(desk, api, run_jobs):
    def run(category, **body):
        api("post", "rerun", category, status=202, **body)
        [job] = run_jobs()
        return job.result["proposal"]

    return run


def test_a_rerun_is_a_proposal_until_it_is_accepted_as_one_edit(desk, api, propose):
    before, boots = contents(desk.tree), desk.own("Boots")
    proposal = propose(desk["Clothing"])
    review = api("get", "proposal", proposal)
    assert "alder shirts" in review["price"]["gained"]
    assert contents(desk.tree) == before
    assert api("post", "proposal-accept", proposal)["price"] == review["price"]
    assert desk.own("Boots") == boots
    assert api("get", "proposals")["count"] == 0
    desk.undo()
    assert contents(desk.tree) == before


def test_a_discarded_proposal_changes_nothing(desk, api, propose):
    api("delete", "proposal", propose(desk["Clothing"], settings={"threshold": 0.6}), status=204)
    assert (desk.head.number, api("get", "rerun", desk["Clothing"])["settings"]["threshold"]) == (1, 0.8)


def test_a_subtree_remembers_its_settings_and_the_yardstick_does_not(desk, api, propose):
    searches = [{"search": "red shirts", "weight": 500}]
    proposal = propose(desk["Clothing"], settings={"algorithm": "ctcr", "threshold": 0.9}, searches=searches)
    assert "red shirts" in api("post", "proposal-accept", proposal)["price"]["gained"]
    remembered = api("get", "rerun", desk["Clothing"])
    assert (remembered["settings"]["algorithm"], remembered["settings"]["threshold"]) == ("ctcr", 0.9)
    assert [(one["search"], one["weight"]) for one in remembered["searches"]] == [("red shirts", 500)]
    assert api("get", "rerun", desk["Footwear"])["settings"]["threshold"] == 0.8
    assert api("get", "uncovered-steps", search="red shirts")["case"]["weight"] == 20


def is_covered(api, search):
    return api("get", "uncovered-steps", search=search)["case"]["kind"] == "covered"


@pytest.mark.parametrize(
    "raised", [{"search": "red shirts", "weight": 500}, {"containing": "red shirts", "factor": 25}]
)
def test_a_rerun_inherits_the_weights_beneath_it_unless_it_has_its_own(desk, api, propose, raised):
    api("post", "proposal-accept", propose(desk["Clothing"], searches=[raised]))
    assert "red shirts" not in api("get", "proposal", propose(desk.root))["price"]["lost"]
    overruled = propose(desk.root, searches=[{"search": "red shirts", "weight": 0}])
    assert "red shirts" in api("get", "proposal", overruled)["price"]["lost"]


def test_a_rerun_keeps_what_was_covered_by_hand_until_that_is_undone(desk, api, propose):
    desk.edit("cover", search="red")
    api("post", "proposal-accept", propose(desk.root))
    assert is_covered(api, "red")
    desk.undo()
    desk.undo()
    api("post", "proposal-accept", propose(desk.root))
    assert not is_covered(api, "red")


def test_a_proposal_with_another_threshold_is_also_judged_by_that(desk, api, propose):
    assert api("get", "proposal", propose(desk.root))["own_aim"] is None
    review = api("get", "proposal", propose(desk.root, settings={"threshold": 0.4}))
    assert review["own_aim"]["after"] > review["price"]["metrics"]["coverage"]


def test_a_proposal_outlives_edits_elsewhere_and_keeps_them(desk, api, propose):
    proposal = propose(desk["Clothing"])
    desk.edit("add", category=desk["Camping"], name="Stoves")
    desk.edit("delete", category=desk["Boots"])
    desk.edit("rename", category=desk["Clothing"], name="Apparel")
    stoves, price = desk["Stoves"], api("get", "proposal", proposal)["price"]
    assert "alder shirts" in price["gained"]
    assert api("post", "proposal-accept", proposal)["price"] == price
    desk.tree.validate()
    assert desk.children("All products") == ["Apparel", "Footwear", "Camping"]
    assert (desk["Stoves"], desk.children("Footwear")) == (stoves, ["Sandals"])


@pytest.mark.parametrize(
    ("verb", "category", "arguments"),
    [
        ("rename", "Shirts", {"name": "Tops"}),
        ("lock", "Jackets", {"scope": "category"}),
        ("lock", "All products", {"scope": "subtree"}),
        ("move_matching", "Shirts", {"target": "Jackets", "words": "red"}),
        ("move_matching", "Tents", {"target": "Shirts"}),
        ("move", "Clothing", {"target": "Camping"}),
        ("delete", "Clothing", {}),
    ],
)
def test_a_proposal_is_refused_while_its_subtree_is_changed(desk, api, propose, verb, category, arguments):
    proposal = propose(desk["Clothing"])
    target = {"target": desk[arguments["target"]]} if "target" in arguments else {}
    edited = desk.edit(verb, category=desk[category], **arguments | target)
    api("post", "proposal-accept", proposal, status=409)
    assert desk.head == edited
    desk.undo()
    api("post", "proposal-accept", proposal)


@pytest.mark.parametrize(("search", "source"), [("red", "search"), ("brand: Birch", "attribute")])
def test_raising_a_weight_proposes_a_tree_that_covers_it(api, run_jobs, search, source):
    api("post", "uncovered-raise", status=202, search=search, source=source)
    [job] = run_jobs()
    api("post", "proposal-accept", job.result["proposal"])
    assert api("get", "uncovered-steps", search=search, source=source)["case"]["kind"] == "covered"
