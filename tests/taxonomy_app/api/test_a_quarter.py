"""A quarter's work by a script that knows only the documented addresses and fields."""

import json
from io import BytesIO

import pytest
from django.core.files.base import ContentFile

from taxonomy_app.models import Project
from tests.jobs import just_before_saving
from tests.shop import SEARCHES, catalog_csv, catalog_rows, searches_csv

QUICK = {"settings": {"effort": "quick", "cores": 1}}


class Script:
    def __init__(self, client, run_jobs, path):
        self.client, self.run_jobs, self.path = client, run_jobs, path

    def under(self, path):
        return Script(self.client, self.run_jobs, self.path + path)

    def get(self, path="", **query):
        """A list's results, a file's bytes, or else the JSON."""
        response = self.client.get(self.path + path, query)
        assert response.status_code == 200, response.content
        return b"".join(response) if response.streaming else response.json().get("results", response.json())

    def send(self, method, path, status, /, **body):
        """The answer or, if that is a job, its result."""
        form = "multipart" if "file" in body else "json"
        response = getattr(self.client, method)(self.path + path, body, format=form)
        assert response.status_code == status, response.content
        if status != 202:
            return response.data
        self.run_jobs()
        job = self.client.get(response["Location"]).json()
        while job["next"]:
            job = self.client.get(job["next"]).json()
        assert job["status"] == "done", job["error"]
        return job["result"]

    def load(self, kind, text):
        upload = self.send("post", "uploads/", 201, kind=kind, file=ContentFile(text.encode(), f"{kind}.csv"))
        assert not self.send("post", f"uploads/{upload['id']}/preview/", 200)["problem"]
        self.send("post", f"uploads/{upload['id']}/import/", 202)

    def edit(self, verb, **arguments):
        return self.send("post", f"edits/{verb}/", 200, base=self.get()["version"], **arguments)

    def category(self, name):
        return self.get("categories/", q=name)[0]


@pytest.fixture
def api(api_owner, run_jobs):
    return Script(api_owner, run_jobs, "/api/")


@pytest.fixture
def outfitter(api):
    made = api.send("post", "projects/", 201, name="Outfitter")
    assert made["role"] == "owner"
    outfitter = api.under(f"projects/{made['id']}/")
    outfitter.load("catalog", catalog_csv())
    outfitter.load("queries", searches_csv())
    return outfitter


@pytest.fixture
def tree(outfitter):
    """A copy of the live tree."""
    live = outfitter.get("baseline/")["tree"]
    return outfitter.under(f"trees/{outfitter.send('post', f'trees/{live}/versions/1/copy/', 201)['tree']}/")


def test_the_searches_are_cleaned_before_a_build(outfitter):
    assert [row["text"] for row in outfitter.get("searches/no-results/")] == ["trampoline"]
    outfitter.send("patch", "searches/cleaning/", 202, stop_list=["trampoline"], settings={"min_count": 6})
    outfitter.send("post", "searches/restore/", 202, step="rare", searches=["red"])
    outfitter.send("post", "searches/products/", 202, search="tents", remove=["S60"])
    outfitter.send("post", "searches/overrides/", 204, searches=["cedar"], weight=500)
    outfitter.send("patch", "attributes/", 200, name="price", use="filter")
    outfitter.send("patch", "part-worths/", 200, attribute="brand", part_worths={"Cedar": 9})

    assert [row["id"] for row in outfitter.get("searches/products/", search="tents", removed=True)] == ["S60"]
    assert outfitter.get("searches/", q="CED")[0]["weight"] == 500
    assert outfitter.get()["dataset"]["searches"] == len(SEARCHES) - 1
    built = outfitter.under(f"trees/{outfitter.send('post', 'trees/', 202, name='Spring', **QUICK)['tree']}/")
    assert built.get("coverage/lines/", q="cedar")[0]["covered"]
    assert built.get("metrics/")["against_live"]["change"]["coverage"] > 0


def test_a_tree_is_edited_reviewed_and_exported(outfitter, tree):
    gap = tree.get("uncovered/")[0]["text"]
    assert gap in tree.edit("cover", search=gap)["price"]["gained"]
    boots = tree.category("Boots")["id"]
    tree.edit("rebuild", category=boots, attribute="brand")
    tree.edit("lock", category=boots, scope="subtree")
    birch = next(row for row in tree.get("categories/", under=boots) if "Birch" in row["name"])
    assert (birch["rule"], birch["locked"], birch["lock"]) == (
        {"attribute": "brand", "values": ["Birch"]},
        True,
        "none",
    )
    assert tree.category("Boots")["lock"] == "subtree"

    rerun = f"categories/{tree.category('Clothing')['id']}/rerun/"
    proposal = f"proposals/{tree.send('post', rerun, 202, **tree.get(rerun))['proposal']}/"
    quoted = tree.get(proposal)["price"]
    accepted = tree.send("post", proposal + "accept/", 200)
    assert accepted["price"] == quoted
    assert tree.get("versions/")[0]["change"] == quoted["change"]

    tree.send("post", f"categories/{boots}/comments/", 201, text="By brand now")
    assert [comment["category"] for comment in tree.get("comments/")] == [boots]
    tree.send("patch", f"versions/{accepted['version']}/", 200, name="Spring")
    assert tree.send("post", f"versions/{accepted['version']}/approval/", 200)["approved_by"] == "owner"

    live, mine = outfitter.get("trees/")
    pair = {"old": live["version_id"], "new": mine["version_id"]}
    gained = [row["subject"] for row in outfitter.get("compare/changes/", show="gained", **pair)]
    assert "birch boots" in gained
    assert outfitter.get("compare/", **pair)["counts"]["gained"] == len(gained)
    prepared = tree.client.get(tree.send("post", "exports/json/", 202)["file"])
    assert json.loads(b"".join(prepared))["metrics"]["coverage"] == pytest.approx(mine["metrics"]["coverage"])


def test_a_lowered_threshold_is_no_gain_in_the_history(outfitter, tree):
    before = tree.get()["metrics"]["coverage"]
    outfitter.send("patch", "", 200, yardstick={"threshold": 0.3})
    assert (
        tree.edit("rename", category=tree.category("Boots")["id"], name="Wellies")["price"]["change"]["coverage"] == 0
    )
    latest = tree.get("versions/")[0]
    assert latest["metrics"]["coverage"] > before
    assert latest["change"] is None


def test_the_work_carries_into_next_quarter_and_into_an_archive(api, outfitter, tree):
    tree.edit("rename", category=tree.category("Boots")["id"], name="Wellies")
    outfitter.load("catalog", catalog_csv([*catalog_rows()[1:], ("N1", "Kayak", "Boats", 1, 9, "Elm", "Green")]))
    outfitter.load("queries", searches_csv(SEARCHES | {"kayak": 300}))

    assert outfitter.get()["up_to_date"]
    assert outfitter.get("trends/")[0]["text"] == tree.get("newly-uncovered/")[0]["text"] == "kayak"
    assert [row["id"] for row in tree.get("retired-products/") + tree.get("review/")] == ["S01", "N1"]
    tree.send("post", "review/", 200, products=["N1"], target=tree.category("Wellies")["id"])
    assert tree.get("new-products/")[0]["category"]["name"] == "Wellies"

    restored = api.send("post", "projects/restore/", 201, file=BytesIO(outfitter.get("archive/")))
    twin = api.under(f"projects/{restored['id']}/")
    assert [row["metrics"] for row in twin.get("trees/")] == [row["metrics"] for row in outfitter.get("trees/")]


def test_what_only_someone_else_may_do_is_forbidden(desk, owner, api_owner, api_editor):
    tree = desk.url("api-tree")
    comment = api_owner.post(f"{tree}categories/{desk.root}/comments/", {"text": "Final"}).data["id"]
    api_owner.post(tree + "versions/1/approval/")
    for response in api_editor.delete(f"{tree}comments/{comment}/"), api_editor.delete(tree):
        assert (response.status_code, response.json()["error"]["code"]) == (403, "permission_denied")


def test_a_job_leads_to_the_one_that_finishes_its_work(outfitter):
    upload = outfitter.send("post", "uploads/", 201, kind="queries", file=ContentFile(b"query\nhats\n", "hats.csv"))
    url = outfitter.client.post(f"{outfitter.path}uploads/{upload['id']}/import/")["Location"]
    outfitter.run_jobs(just_before_saving(lambda: Project.objects.update(preparation={"min_results": 2})))
    first = outfitter.client.get(url).json()
    last = outfitter.client.get(first["next"]).json()
    assert (first["status"], last["status"], last["next"]) == ("done", "done", None)
    assert outfitter.get()["up_to_date"]


def test_an_ignored_search_is_listed_until_it_is_restored(tree):
    tree.send("post", "uncovered/overrides/", 204, search="cedar", ignored=True)
    assert tree.get("uncovered/overrides/") == [{"source": "search", "search": "cedar", "ignored": True}]
    tree.send("post", "uncovered/restore/", 204, search="cedar")
    assert tree.get("uncovered/overrides/") == []


def test_a_file_of_the_wrong_kind_is_put_right(outfitter):
    file = ContentFile(searches_csv().encode(), "log.csv")
    upload = outfitter.under(f"uploads/{outfitter.send('post', 'uploads/', 201, kind='catalog', file=file)['id']}/")
    upload.send("patch", "", 200, kind=upload.send("post", "preview/", 200)["likelier_kind"])
    upload.send("post", "import/", 202)
    assert upload.get()["account"]["records"] == len(SEARCHES)
