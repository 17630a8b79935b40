"""A taxonomist's work through the API: every kind of write whose cost can depend on the size of the shop."""

from taxonomy_app.files.writing.formats import FORMATS
from tests.benchmarks._meter import Meter

RENEWED = 20  # next quarter, one product in so many is retired and another takes its place
QUICK = {"effort": "quick"}
EXPORTS = [key for key in FORMATS if key != "xlsx"]  # which takes longer than all the rest, and is left to `files`


class Quarter:
    """It leaves something for every route to show. `facts` says what."""

    def __init__(self, install, processes):
        self.install, self.processes = install, processes
        self.costs, self.jobs = {}, set()  # by the name of the write
        self.facts = {"verb": "move", "key": "json"}

    def work(self, shop, evaluate):
        install = self.install
        self.facts["project_id"] = install.call("POST", "/api/projects/", json={"name": shop.name})["id"]
        self.project = f"/api/projects/{self.facts['project_id']}/"
        catalog = (shop / "catalog.csv").read_bytes()
        self.load("Import the catalog", "catalog", catalog)
        self.load("Import the searches", "queries", (shop / "queries.csv").read_bytes())
        self.write("Change the cleaning", "searches/cleaning/", "PATCH", stop_list=["gift card"])
        self.facts["tree_id"] = self.write("Quick build", "trees/", settings=QUICK)["tree"]
        self.tree = f"trees/{self.facts['tree_id']}/"
        self.load("Import next quarter’s catalog", "catalog", _next_quarter(catalog))
        if self.rows(self.tree + "newly-uncovered/"):
            self.write("Win back the lost searches", self.tree + "win-back/")
        self.facts |= self.choose(self.tree)
        self.edit()
        self.review()
        link = install.call("POST", self.project + "invitations/", json={"role": "viewer"})["link"]
        self.facts["secret"] = link.split("/")[-2]
        if evaluate:
            self.write("Compare the algorithms", "evaluations/")

    def edit(self):
        """Each edit is undone, so that the next finds the same tree."""
        for verb, arguments in self.examples().items():
            self.step(f"Edit: {verb}", f"edits/{verb}/", **arguments)
            self.step("Undo", "undo/")
        self.step("Redo", "redo/")
        self.step("Undo", "undo/")
        self.step("Edit: rename", "edits/rename/", category=self.facts["leaf"], name="Renamed")

    def examples(self):
        leaf, category, search = (self.facts[name] for name in ("leaf", "category", "search"))
        return {
            "add": {"category": category, "name": "Added"},
            "move": {"category": leaf, "target": self.root},
            "reorder": {"category": category, "index": 0},
            "merge": {"category": leaf, "target": self.root},
            "delete": {"category": leaf},
            "lock": {"category": category, "scope": "subtree"},
            "move_products": {"products": [self.facts["product"]], "target": self.root},
            "move_matching": {"category": category, "target": self.root},
            "split_by_search": {"category": self.root, "search": search},
            "split_by_attribute": {"category": leaf, "attribute": "price"},
            "rebuild": {"category": category, "attribute": "price"},
            "cover": {"search": search},
        }

    def review(self):
        facts, tree = self.facts, self.tree
        category = f"{tree}categories/{facts['category']}/"
        self.write("Comment", category + "comments/", text="Is this right?")
        proposal = self.write("Quick re-run", category + "rerun/", settings=QUICK)["proposal"]
        accepted = self.write("Accept the proposal", f"{tree}proposals/{proposal}/accept/")["version"]
        self.step("Restore a version", f"versions/{accepted - 1}/restore/")
        self.write("Copy a version", f"{tree}versions/{accepted}/copy/")
        self.write("Weigh a search", "searches/overrides/", searches=[facts["search"]], weight=500)
        facts["proposal_id"] = self.write("Quick re-run", category + "rerun/", settings=QUICK)["proposal"]
        self.write("Check", tree + "checks/")
        for key in EXPORTS:
            self.write(f"Export: {key}", f"{tree}exports/{key}/")
        facts["job_id"] = max(job["id"] for job in self.rows("jobs/"))

    def choose(self, tree):
        categories = self.install.listed(self.project + tree + "categories/")
        root, wanted = categories[0], categories[0]["products"] / 100
        parents, leaves = ([row for row in categories if bool(row["children"]) == kind] for kind in (True, False))
        live = next(row["id"] for row in self.rows("trees/") if row["live"])
        search = self.rows(tree + "uncovered/")[0]["text"]
        self.root = root["id"]
        return {
            "category": min(parents, key=lambda row: abs(row["products"] - wanted))["id"],
            "leaf": max(leaves, key=lambda row: row["products"])["id"],
            "product": self.rows(f"{tree}categories/{root['id']}/products/")[0]["id"],
            "search": search,
            "word": search.split()[0],
            "attribute": self.rows("attributes/")[0]["name"],
            "old": self.rows(f"trees/{live}/versions/")[0]["id"],
            "new": self.rows(tree + "versions/")[0]["id"],
        }

    def rows(self, path):
        return self.install.call("GET", self.project + path)["results"]

    def load(self, name, kind, content):
        self.facts["upload_id"] = self.install.upload(self.project, kind, content)["id"]
        self.write(f"Preview the {kind}", f"uploads/{self.facts['upload_id']}/preview/")
        self.write(name, f"uploads/{self.facts['upload_id']}/import/")

    def step(self, name, path, /, **body):
        self.write(name, self.tree + path, base=self.install.call("GET", self.project + self.tree)["version"], **body)

    def write(self, name, path, method="POST", /, **body):
        """Its answer or, if that is a job, the job's result. Of writes with one name, the dearest counts."""
        meter = Meter(self.processes)
        response = self.install.send(method, self.project + path, json=body)
        assert response.ok, f"{name}: {response.text}"
        answer = response.content and response.json()
        if response.status_code == 202:
            answer = self.install.result_of(answer, interval=0.04, meanwhile=meter.sample)
            self.jobs.add(name)
        cost = meter.cost()
        self.costs[name] = max(cost, self.costs.get(name, cost))
        return answer


def _next_quarter(catalog):
    """The id is the first column."""
    lines = catalog.splitlines(keepends=True)
    lines[RENEWED::RENEWED] = [b"new-" + line for line in lines[RENEWED::RENEWED]]
    return b"".join(lines)
