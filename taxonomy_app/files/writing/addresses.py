"""The web addresses of categories, and the redirects from the live tree's to a version's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from algorithms.arrays import Objects, objects
from algorithms.tree import ROOT, Tree
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.writing.export import Export, distinct


def slug_of(name: str, platform: str) -> str:
    """In plain letters where the name has any."""
    name = re.sub(PLATFORMS[platform].slug_drops, "", unicodedata.normalize("NFC", name.casefold()))
    plain = unicodedata.normalize("NFKD", re.sub(r"\W", " ", name)).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", plain if any(map(str.isalpha, plain)) else name))[:80] or "category"


def slugs(tree: Tree, platform: str, kept: Objects | None = None) -> Objects:
    """Per category, distinct among its siblings at least. A `kept` slug goes first."""
    result = np.full(len(tree), "", object) if kept is None else kept.copy()
    made = objects(slug_of(name, platform) for name in tree.labels.names)
    if PLATFORMS[platform].slugs_unique:
        return _unique_in_tree(tree, result, made)
    for parent in np.flatnonzero(tree.children.sizes).tolist():
        siblings = tree.children[parent]
        result[siblings] = distinct(result[siblings], made[siblings], (), "-")
    return result


def _unique_in_tree(tree: Tree, result: Objects, made: Objects) -> Objects:
    """As in WordPress, a slug that is taken gets those of its ancestors, and then a number."""
    taken = set(result)
    for node in np.flatnonzero((result == "") & (tree.parent >= 0)).tolist():
        slug, above = made[node], tree.parent[node]
        while slug in taken and above != ROOT:
            slug, above = f"{slug}-{result[above]}", tree.parent[above]
        numbered = chain([slug], (f"{slug}-{number}" for number in count(2)))
        result[node] = next(free for free in numbered if free not in taken)
        taken.add(result[node])
    return result


def new_slugs(export: Export, platform: str) -> Objects:
    """A category that keeps its name keeps its slug, even if "Misc" and "Misc." have changed places."""
    if not export.baseline:
        return slugs(export.tree, platform)
    diff = export.baseline.diff
    lasts = PLATFORMS[platform].slugs_last | (diff.old.labels.names[diff.predecessor] == export.tree.labels.names)
    kept = np.where((diff.predecessor > ROOT) & lasts, slugs(diff.old, platform)[diff.predecessor], "")
    return slugs(export.tree, platform, kept)


def handles(tree: Tree, own: Objects) -> list[str]:
    """Distinct in the whole tree: a category's slug, led by its parent's where others have the same."""
    uses = Counter(own)
    led = (f"{own[parent]}-{slug}".lstrip("-") for parent, slug in zip(tree.parent.clip(0), own, strict=True))
    return distinct((slug if uses[slug] == 1 else "" for slug in own), led, (), "-")


def addresses(tree: Tree, own: Objects, platform: str) -> list[str]:
    paths = [""]
    for parent, slug in zip(tree.parent[1:].tolist(), own[1:], strict=True):
        paths.append(f"{paths[parent]}/{slug}".lstrip("/"))
    form = PLATFORMS[platform].category_url
    return [
        form.format(path=path, handle=handle) if path else "/"
        for path, handle in zip(paths, handles(tree, own), strict=True)
    ]


def redirects(export: Export, platform: str) -> Iterator[tuple[str, str]]:
    """An address that is still in use is never redirected, so there are no chains and no loops."""
    if export.baseline:
        diff = export.baseline.diff
        new = addresses(export.tree, new_slugs(export, platform), platform)
        old = addresses(diff.old, slugs(diff.old, platform), platform)
        in_use = set(new)
        for address, heir in zip(old, diff.destination, strict=True):
            if address not in in_use:
                yield address, new[heir]
