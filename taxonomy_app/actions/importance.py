"""What the user decides about attributes: which ones make categories, and what their values are worth."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from django.core.files.uploadedfile import UploadedFile

from algorithms.attributes.conjoint import fit_part_worths
from algorithms.attributes.importance import WEIGHT, Importance, PartWorths, misfits
from algorithms.attributes.roles import unfitness
from algorithms.errors import Refused
from algorithms.settings import About
from taxonomy_app.actions.locking import locked
from taxonomy_app.files.reading import File, Reading, aligned_part_worths, read
from taxonomy_app.models import Project
from taxonomy_app.reports.importance import USES
from taxonomy_app.reports.problem import problem_of

USE = About("Use", "Whether the attribute makes categories.", choices=USES)
PART_WORTH = About("A part-worth", "How much shoppers care about a value.", low=-1e6, high=1e6)
MAX_BYTES = 20 * 2**20  # these files are read while the user waits
_CHARTED_RATINGS = 500


def change_attribute(project: Project, name: str, use: str | None = None, weight: float | None = None) -> None:
    """Bar, allow or pin an attribute, or weight it. Attributes are pinned one below the other."""
    for about, given in (USE, use), (WEIGHT, weight):
        if given is not None:
            about.check(given)
    attribute = problem_of(project).catalog.attribute(name)
    with locked(project):
        importance = Importance(**project.importance)
        weights = dict(importance.weights)
        weights[name] = weight or weights.get(name, 1)
        # Any weight overrules the guess that a column is unfit, so for such a column even 1 is a decision.
        if weights[name] == 1 and not (unfitness(attribute) and (use or name in importance.weights)):
            del weights[name]
        if use:
            barred, pinned = (
                _with(importance.barred, name, use == "filter"),
                _with(importance.pinned, name, use == "pinned"),
            )
            importance = replace(importance, barred=barred, pinned=pinned)
        _save(project, replace(importance, weights=weights), project.conjoint_fit)


def _with(names: tuple[str, ...], name: str, wanted: bool) -> tuple[str, ...]:
    return tuple(other for other in dict.fromkeys((*names, name)) if wanted or other != name)


def enter_part_worths(project: Project, name: str, changes: Mapping[str, float | None]) -> None:
    """Change some of an attribute's part-worths; None removes one. The others stay as shown, even if estimated."""
    if not changes:
        return
    if unknown := set(changes) - set(problem_of(project).catalog.attribute(name).values):
        raise Refused(f"“{name}” has no value “{min(unknown)}”.")
    with locked(project):
        worths = dict(problem_of(project).importance.part_worths)
        worths[name] = {
            value: worth for value, worth in {**worths.get(name, {}), **changes}.items() if worth is not None
        }
        _save_part_worths(project, worths, "entered")


def upload_part_worths(project: Project, file: UploadedFile) -> list[str]:
    """Replace all part-worths by those in a table. Returns remarks on what could not be used."""
    reading = _read("part-worths", file)
    return _adopt(project, reading.value, "uploaded", {}) + _skipped(reading)


def upload_ratings(project: Project, file: UploadedFile) -> list[str]:
    """Replace all part-worths by those that conjoint analysis fits to a table of ratings. Returns remarks."""
    reading = _read("ratings", file)
    ratings = reading.value.ratings
    fit = fit_part_worths(reading.value.profiles, ratings)
    charted = np.arange(0, len(ratings), -(-len(ratings) // _CHARTED_RATINGS))
    quality = {
        "file": file.name,
        "ratings": len(ratings),
        "r_squared": fit.r_squared,
        "typical_error": fit.typical_error,
        "intercept": fit.intercept,
        "given": ratings[charted].tolist(),
        "predicted": fit.predicted[charted].round(4).tolist(),
    }
    return _adopt(project, fit.part_worths, "fitted", quality) + _skipped(reading)


def clear_part_worths(project: Project) -> None:
    """Return to the estimate from searches, or to none."""
    with locked(project):
        _save_part_worths(project, {}, "")


def _read(kind: str, file: UploadedFile) -> Reading:
    if (file.size or 0) > MAX_BYTES:
        raise Refused(f"{file.name} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    return read(kind, File(str(file.name), file.read()))


def _skipped(reading: Reading) -> list[str]:
    entries = [entry for entry in reading.account.entries if entry.outcome == "skipped"]
    return [f"Rows skipped: {entry.count:,}. {entry.reason}" for entry in entries]


def _adopt(project: Project, worths: PartWorths, origin: str, fit: dict[str, Any]) -> list[str]:
    catalog = problem_of(project).catalog
    worths = aligned_part_worths(worths, catalog)
    remarks = misfits(worths, catalog)
    with locked(project):
        _save_part_worths(project, worths, origin, fit)
    return remarks


def _save_part_worths(project: Project, worths: PartWorths, origin: str, fit: dict[str, Any] | None = None) -> None:
    for values in worths.values():
        for worth in values.values():
            PART_WORTH.check(worth)
    worths = {name: values for name, values in worths.items() if values}
    _save(
        project,
        replace(Importance(**project.importance), part_worths=worths, origin=origin if worths else ""),
        fit or {},
    )


def _save(project: Project, importance: Importance, fit: dict[str, Any]) -> None:
    project.importance, project.conjoint_fit = asdict(importance), fit
    project.save(update_fields=["importance", "conjoint_fit"])
