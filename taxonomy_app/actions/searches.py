"""What the user decides about searches. Overrides count at once; the rest takes a job that cleans them anew."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User

from algorithms.demand.log import folded
from algorithms.demand.matching import words_of
from algorithms.demand.preparation import Curation, Preparation, Step
from algorithms.errors import Refused
from algorithms.settings import About, Yardstick
from taxonomy_app.actions.datasets import start_refresh
from taxonomy_app.actions.locking import locked
from taxonomy_app.models import Job, Project
from taxonomy_app.reports.problem import dataset_of

KEEP: Any = object()
WEIGHT = About("Weight", "How much covering the search counts.", low=0, high=1e12)


def override_searches(
    project: Project,
    texts: Iterable[str],
    *,
    weight: float | None = KEEP,
    threshold: float | None = KEEP,
    ignored: bool = KEEP,
) -> None:
    """Give searches their own weight or threshold, or ignore them. None returns a value to its default."""
    given = {"weight": weight, "threshold": threshold, "ignored": ignored or None}
    changes = {name: value for name, value in given.items() if value is not KEEP}
    if changes.get("weight") is not None:
        WEIGHT.check(weight)
    if changes.get("threshold") is not None:
        Yardstick.pick(changes)  # refuses a threshold that the project could not have either
    keys = _keys(texts)
    with locked(project):
        overrides = project.search_overrides
        for key in keys:
            if kept := {name: value for name, value in (overrides.pop(key, {}) | changes).items() if value is not None}:
                overrides[key] = kept
        project.save(update_fields=["search_overrides"])


def change_cleaning(
    project: Project,
    author: User | None,
    settings: dict[str, Any],
    stop_list: Sequence[str] | None = None,
    synonyms: Sequence[Sequence[str]] | None = None,
    url: str = "",
) -> Job:
    """Change some fields of Preparation, and replace the lists that are given."""
    lists: dict[str, Any] = {}
    if stop_list is not None:
        lists["stop_list"] = _phrases(stop_list)
    if synonyms is not None:
        lists["synonyms"] = [_synonyms(group) for group in synonyms if any(map(str.strip, group))]
    with locked(project):
        project.preparation = asdict(replace(Preparation.pick(project.preparation), **settings))
        return _curate(project, author, "Change how searches are cleaned", url, **lists)


def restore_searches(
    project: Project, author: User | None, step: Step, texts: Iterable[str], restored: bool = True, url: str = ""
) -> Job:
    """Spare searches from one cleaning step, or let it apply to them again."""
    keys = _keys(texts)
    with locked(project):
        steps = Curation(**project.curation).restored
        spared = set(steps.get(step, ()))
        steps = {**steps, step.value: sorted(spared | keys if restored else spared - keys)}
        return _curate(project, author, "Restore searches" if restored else "Clean searches again", url, restored=steps)


def override_products(
    project: Project,
    author: User | None,
    text: str,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    reset: bool = False,
    url: str = "",
) -> Job:
    """Put products into a search's results or take them out, by id. `reset` first forgets the earlier overrides."""
    (key,) = _keys([text])
    if not (add or remove or reset):
        raise Refused("Choose at least one product.")
    adding, removing = _product_ids(project, add), _product_ids(project, remove)
    with locked(project):
        curation = Curation(**project.curation)
        added, removed = dict(curation.added), dict(curation.removed)
        for overrides, joining, leaving in (added, adding, removing), (removed, removing, adding):
            earlier = set(overrides.pop(key, ()))
            if ids := (set() if reset else earlier - leaving) | joining:
                overrides[key] = sorted(ids)
        return _curate(project, author, f"Change the products of “{key}”", url, added=added, removed=removed)


def _curate(project: Project, author: User | None, summary: str, url: str, **changes: Any) -> Job:
    project.curation = project.curation | changes
    project.save(update_fields=["preparation", "curation"])
    return start_refresh(project, author, summary, url)


def _keys(texts: Iterable[str]) -> set[str]:
    if keys := set(map(folded, texts)) - {""}:
        return keys
    raise Refused("Choose at least one search.")


def _phrases(texts: Iterable[str]) -> list[str]:
    phrases = list(dict.fromkeys(filter(None, map(folded, texts))))
    for phrase in phrases:
        if not words_of(phrase):
            raise Refused(f"“{phrase}” has no letter or digit, so it could never match.")
    return phrases


def _synonyms(group: Sequence[str]) -> list[str]:
    phrases = _phrases(group)
    if len(phrases) < 2:
        raise Refused(f"“{phrases[0]}” has no synonym. Write two or more on a line, as in “sofa, couch”.")
    return phrases


def _product_ids(project: Project, ids: Sequence[str]) -> set[str]:
    """The catalog's own ids, where a variant's was given."""
    catalog = dataset_of(project).catalog.load()
    products = catalog.positions(ids)
    if (products < 0).any():
        raise Refused(f"The catalog has no product with the id “{ids[products.argmin()]}”.")
    return {catalog.ids[product] for product in products}
