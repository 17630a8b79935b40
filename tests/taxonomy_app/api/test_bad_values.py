"""Values that a database, JSON or numpy cannot hold are refused in the one error shape."""

import json

import pytest

HUGE = 10**30
TREE = "trees/{tree}/"
REQUESTS = [
    ("POST", "evaluations/", {"thresholds": ["NaN"]}),
    ("POST", "searches/overrides/", {"searches": ["tents"], "weight": "NaN"}),
    ("POST", "searches/overrides/", {"searches": ["tents"], "threshold": "NaN"}),
    ("POST", "searches/overrides/", {"searches": ["tents"], "weight": HUGE**20}),
    ("POST", "trees/", {"settings": {"threshold": "NaN"}}),
    ("POST", "trees/", {"start": HUGE}),
    ("POST", "trees/", {"name": "a\0b"}),
    ("POST", "uploads/{upload}/import/", {"options": {"columns": {"a\0b": "id"}}}),
    ("POST", "uploads/{upload}/preview/", {"options": {"columns": {"\ud800": "id"}}}),
    ("PATCH", "part-worths/", {"attribute": "brand", "part_worths": {"\ud800": 1}}),
    ("PATCH", "part-worths/", {"attribute": "brand", "part_worths": {"Alder": "Infinity"}}),
    ("GET", f"trends/?since={HUGE}", None),
    ("GET", f"compare/?old={HUGE}&new=1", None),
    ("GET", f"jobs/{HUGE}/", None),
    ("GET", f"trees/{HUGE}/", None),
    ("GET", f"searches/?page={HUGE}", None),
    ("GET", TREE + f"metrics/?version={HUGE}", None),
    ("GET", TREE + f"categories/?under={HUGE}", None),
    ("GET", TREE + f"categories/{HUGE}/comments/", None),
    ("POST", TREE + f"categories/{HUGE}/rerun/", {}),
    ("POST", TREE + "review/", {"target": HUGE}),
    ("POST", TREE + "edits/delete/", {"base": 1, "category": HUGE}),
]


def test_each_is_refused(desk, shop, api_editor, subtests):
    for method, route, body in REQUESTS:
        with subtests.test(ascii((route, body))):
            url = f"/api/projects/{shop.pk}/" + route.format(tree=desk.pk, upload=shop.uploads.first().pk)
            response = api_editor.generic(method, url, json.dumps(body) if body else "", "application/json")
            assert response.status_code in (400, 404)
            assert response.json()["error"]["message"]
    assert not shop.jobs.active().exists()


def test_a_tree_whose_searches_weigh_nothing_can_be_edited(desk, shop, api_editor):
    texts = desk.state.problem.sets.texts.tolist()
    api_editor.post(f"/api/projects/{shop.pk}/searches/overrides/", {"searches": texts, "weight": 0})
    assert not desk.edit("delete", category=desk["Tents"]).metrics["coverage"]


@pytest.mark.parametrize(
    ("route", "body", "unknown"),
    [
        ("edits/delete/", {"base": 1, "category": 2, "previev": True}, "previev"),
        ("categories/2/rerun/", {"searches": [{"search": "tents", "wieght": 5}]}, "searches.0.wieght"),
    ],
)
def test_a_misspelt_field_is_named_and_nothing_is_done(desk, shop, api_editor, route, body, unknown):
    error = api_editor.post(desk.url("api-tree") + route, body).json()["error"]
    assert (error["code"], list(error["fields"])) == ("invalid", [unknown])
    assert desk.head.number == 1
    assert not shop.jobs.active().exists()


@pytest.mark.parametrize(
    ("method", "route", "words"),
    [
        ("get", "categories/?undr=2", "undr: There is no such parameter. This route takes page, page_size, q, under,"),
        ("get", "exports/json/file/?key=csv", "key: There is no such parameter. This route takes version."),
        ("get", "categories/?under=1&under=2", "under: Give it once."),
        ("post", "edits/delete/?preview=true", "preview: There is no such parameter."),
    ],
)
def test_a_query_parameter_that_would_be_ignored_is_refused(desk, api_editor, method, route, words):
    body = {"base": 1, "category": desk["Tents"]} if method == "post" else None
    error = getattr(api_editor, method)(desk.url("api-tree") + route, body).json()["error"]
    assert error["code"] == "invalid"
    assert error["message"].startswith(words)
    assert desk.head.number == 1


def test_a_post_without_the_final_slash_stays_a_post(api_editor):
    response = api_editor.post("/api/projects", {"name": "Hats"})
    assert (response.status_code, response["Location"]) == (308, "/api/projects/")


def test_a_form_is_not_taken_for_json(api_editor):
    response = api_editor.post("/api/projects/", {"name": "Hats"}, format="multipart")
    assert (response.status_code, response.json()["error"]["code"]) == (415, "unsupported_media_type")
