"""The files of a build on the command line, read and joined."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.attributes.conjoint import fit_part_worths
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.importance import WEIGHT, Importance, misfits
from algorithms.catalog import Catalog
from algorithms.demand.log import Results, SearchLog
from algorithms.demand.preparation import Curation, Ledger, Preparation, prepare
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.tree import ROOT, Tree
from taxonomy_app.files import reading
from taxonomy_app.files.reading.live import find_paths
from taxonomy_app.files.reading.table import listing
from taxonomy_app.management.files import file_at, read_path


@dataclass(frozen=True, eq=False)
class Start:
    """A tree to change, and the category beneath which it may change."""

    tree: Tree
    category: int


@dataclass(frozen=True, eq=False)
class Inputs:
    catalog: Catalog
    existing: Tree | None
    log: SearchLog | None
    results: Results | None
    given_sets: Sets | None
    importance: Importance
    start: Start | None

    def problem(self, preparation: Preparation, curation: Curation, tell: Callable[[str], None]) -> Problem:
        """With the searches matched and cleaned, unless the sets were given."""
        sets = self.given_sets or Sets.none()
        if self.log or self.results:
            prepared = prepare(self.catalog, self.log, self.results, self.existing, preparation, curation)
            tell(_fates(prepared.ledger))
            sets = prepared.sets
        return Problem(self.catalog, sets, self.existing, effective_importance(self.importance, self.catalog, sets))


class InputReader:
    """Reads the files that a command's options name, and tells what was skipped or guessed."""

    def __init__(self, options: Mapping[str, Any], tell: Callable[[str], None]) -> None:
        self.options, self.tell = options, tell
        if unknown := [option for option in options["option"] if option.partition(".")[0] not in reading.KINDS]:
            raise Refused(f"“{unknown[0]}” must start with a kind of file: {', '.join(reading.KINDS)}.")
        if options["sets"] and (options["queries"] or options["results"]):
            raise Refused("--sets is scored as given, so it cannot be combined with --queries or --results.")
        if (options["under"] or options["rebuild"]) and not options["start"]:
            raise Refused("--under and --rebuild change a tree. Give it with --start.")

    def inputs(self) -> Inputs:
        options = self.options
        results = self._read("results", options["results"]) if options["results"] else None
        given, named = reading.read_sets(file_at(options["sets"])) if options["sets"] else (None, [])
        catalog = self._with_popularity(self._catalog(results, named))
        outline = self._read("tree", options["existing_tree"]).value if options["existing_tree"] else None
        if live := reading.live_tree(catalog, outline, options["set_aside"]):
            catalog = live.catalog
            for note in live.notes:
                self.tell(f"Live tree: {note}")
        logs = [self._read("queries", path).value for path in options["queries"]]
        return Inputs(
            catalog,
            live.tree if live else None,
            reading.combine_logs(logs) if logs else None,
            results.value if results else None,
            _over(catalog, options["catalog"], given, named) if given and options["catalog"] else given,
            self._importance(catalog),
            self._start(catalog) if options["start"] else None,
        )

    def _start(self, catalog: Catalog) -> Start:
        path, under = self.options["start"], self.options["under"]
        joined = reading.live_tree(catalog, self._read("tree", path).value)
        assert joined  # only a catalog on its own can lack a tree
        for note in joined.notes:
            self.tell(f"{path.name}: {note}")
        found = find_paths(joined.tree, [[name.strip() for name in under.split(">")]])[0] if under else [ROOT]
        if len(found) != 1:
            raise Refused(f"“{under}” must name one category of {path.name}. Write its path, as in “Men > Boots”.")
        return Start(joined.tree, int(found[0]))

    def _read(self, kind: str, path: Path) -> reading.Reading:
        chosen = (option.partition(".") for option in self.options["option"])
        result = read_path(kind, path, (rest for of, _, rest in chosen if of == kind))
        for entry in result.account.entries:
            rows = f"{entry.outcome} ({entry.count:,}, from row {entry.rows[0]}): " if entry.rows else ""
            self.tell(f"{path.name}: {rows}{entry.reason}")
        return result

    def _catalog(self, results: reading.Reading | None, named: list[str]) -> Catalog:
        """Without a catalog file, the products are those that the results or sets name."""
        path = self.options["catalog"] or (self.options["results"] if results and "catalog" in results.also else None)
        if path:
            catalog: Catalog = self._read("catalog", path).value
            return catalog
        if not (ids := list(results.value.product_ids if results else named)):
            raise Refused("There are no products. Give --catalog, --results or --sets.")
        return Catalog.of_ids(ids)

    def _with_popularity(self, catalog: Catalog) -> Catalog:
        if path := self.options["popularity"]:
            catalog, unknown = reading.with_popularity(catalog, self._read("popularity", path).value)
            if unknown:
                self.tell(f"{path.name}: Ids that the catalog lacks: {unknown:,}.")
        return catalog

    def _importance(self, catalog: Catalog) -> Importance:
        barred, pinned = (
            tuple(catalog.attribute(name).name for name in self.options[choice]) for choice in ("bar", "pin")
        )
        importance = Importance({}, dict(_weight(catalog, text) for text in self.options["weight"]), barred, pinned)
        if self.options["part_worths"] and self.options["ratings"]:
            raise Refused("Give either --part-worths or --ratings.")
        if path := self.options["part_worths"]:
            worths, origin = self._read("part-worths", path).value, "uploaded"
        elif path := self.options["ratings"]:
            rated = self._read("ratings", path).value
            fit = fit_part_worths(rated.profiles, rated.ratings)
            self.tell(
                f"{path.name}: The fitted part-worths explain {fit.r_squared:.1%} of the variation in the ratings."
            )
            worths, origin = fit.part_worths, "fitted"
        else:
            return importance
        worths = reading.aligned_part_worths(worths, catalog)
        for remark in misfits(worths, catalog):
            self.tell(f"{path.name}: {remark}")
        return replace(importance, part_worths=worths, origin=origin)


def _over(catalog: Catalog, file: Path, sets: Sets, ids: list[str]) -> Sets:
    products = catalog.positions(ids)
    if unknown := [ids[place] for place in np.flatnonzero(products < 0)]:
        raise Refused(f"The sets name products that {file.name} lacks: {listing(unknown)}.")
    return replace(sets, products=sets.products.renumbered(products))


def _fates(ledger: Ledger) -> str:
    fates = {
        "match products": (ledger.kept & (ledger.sizes > 0)).sum(),
        "match nothing": (ledger.kept & (ledger.sizes == 0)).sum(),
    }
    fates |= {f"were removed ({step})": count for step, count in Counter(ledger.removed_by[~ledger.kept]).items()}
    return f"Searches: {', '.join(f'{count:,} {fate}' for fate, count in fates.items())}."


def _weight(catalog: Catalog, text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        weight = float(number)
    except ValueError:
        raise Refused(f"Write a weight as in “brand=2”, not “{text}”.") from None
    WEIGHT.check(weight)
    return catalog.attribute(name).name, weight
