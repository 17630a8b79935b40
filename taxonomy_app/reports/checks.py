"""The findings on a tree: worked out on the spot for a small catalog, and kept from a job for a large one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from algorithms.checks import KINDS, check
from algorithms.problem import Progress, silent
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT
from taxonomy_app.caching import Cache
from taxonomy_app.models import Inspection, Job, Revision, Taxonomy
from taxonomy_app.reports.outline import Place, place_of
from taxonomy_app.reports.problem import problem_of
from taxonomy_app.reports.runs import settings_at
from taxonomy_app.reports.trees import tree_of

INSTANT_PRODUCTS = 100_000
EXAMPLES = 25  # products per finding

Plain = dict[str, Any]  # a finding as JSON
recent: Cache[list[Plain]] = Cache(50, lambda findings: 3000 * len(findings))


@dataclass(frozen=True)
class Findings:
    by_kind: dict[str, list[Plain]]
    version: int  # the number of the one that was checked
    current: bool  # neither the tree nor its limits have changed since

    def of_kind(self, kind: str | None) -> list[Plain]:
        return self.by_kind[kind] if kind else [finding for found in self.by_kind.values() for finding in found]


@dataclass(frozen=True)
class LocatedFinding:
    kind: str
    message: str
    category: Place
    examples: list[str]  # titles
    products: list[str]  # their ids
    suggestion: Place | None  # a better home for the products

    @property
    def listed(self) -> list[tuple[str, str]]:
        return list(zip(self.products, self.examples, strict=True))

    @property
    def may_have_more(self) -> bool:
        return len(self.products) == EXAMPLES

    @property
    def remedy(self) -> str | None:
        """The edit verb that deals with it."""
        if self.suggestion:
            return "move_products"
        return "delete" if self.kind in ("empty", "tiny", "single-child") else None


def findings_on(revision: Revision) -> Findings | None:
    """None for a large tree that has never been checked."""
    tree, key = tree_of(revision), inspection_key(revision)
    if tree.product_count <= INSTANT_PRODUCTS:
        return Findings(_by_kind(recent.fetch(key, lambda: inspect(revision))), revision.number, True)
    if (kept := Inspection.objects.filter(taxonomy=revision.taxonomy).first()) is None:
        return None
    ids = set(tree.labels.ids.tolist())
    standing = (finding for finding in kept.findings if finding["category"] in ids)
    return Findings(_by_kind(standing), kept.version, kept.key == key)


def inspect(revision: Revision, progress: Progress = silent) -> list[Plain]:
    catalog = problem_of(revision.taxonomy.project, revision.dataset).catalog
    return [
        {
            "kind": finding.kind,
            "message": finding.message,
            "category": finding.category_id,
            "examples": [catalog.titles[product] for product in finding.products[:EXAMPLES]],
            "products": [catalog.ids[product] for product in finding.products[:EXAMPLES]],
            "suggestion": finding.suggestion_id,
        }
        for finding in check(tree_of(revision), catalog, _limits(revision), progress)
    ]


def inspection_key(revision: Revision) -> str:
    limits = _limits(revision)
    shape = limits.max_depth, limits.max_children, limits.min_products, limits.max_categories, limits.page_size
    return f"{revision.state} {shape}"


def located(revision: Revision, findings: Iterable[Plain]) -> list[LocatedFinding]:
    tree = tree_of(revision)

    def locate(finding: Plain) -> LocatedFinding:
        category, better = tree.positions([finding["category"], finding["suggestion"] or -1])
        suggestion = place_of(tree, better) if better >= 0 else None
        placed: Plain = finding | {"category": place_of(tree, category), "suggestion": suggestion}
        return LocatedFinding(**placed)

    return list(map(locate, findings))


def running_inspection(taxonomy: Taxonomy) -> Job | None:
    return taxonomy.project.jobs.doing("run_checks", tree=taxonomy.pk)


def _limits(revision: Revision) -> BuildSettings:
    return settings_at(revision.taxonomy, tree_of(revision), ROOT)


def _by_kind(findings: Iterable[Plain]) -> dict[str, list[Plain]]:
    by_kind: dict[str, list[Plain]] = {kind: [] for kind in KINDS}
    for finding in findings:
        by_kind[finding["kind"]].append(finding)
    return by_kind
