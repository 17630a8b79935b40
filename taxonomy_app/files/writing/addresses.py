"""The web addresses of categories, and the redirects from the live tree's to a version's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Objects
from algorithms.tree import ROOT, Tree
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.writing.export import Export, distinct


def slugs(tree: Tree, kept: Objects | None = None) -> Objects:
    """Per category, distinct among its siblings. A `kept` slug goes first."""
    result = np.full(len(tree), "", object) if kept is None else kept.copy()
    for parent in np.flatnonzero(tree.children.sizes).tolist():
        siblings = tree.children[parent]
        result[siblings] = distinct(result[siblings], map(_slug, tree.labels.names[siblings]), (), "-")
    return result


def _slug(name: str) -> str:
    """In plain letters where the name has any."""
    name = re.sub("['’]", "", name.casefold())
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", plain if any(map(str.isalpha, plain)) else name))[:80] or "category"


def new_slugs(export: Export) -> Objects:
    """A category that keeps its name keeps its slug, even if "Misc" and "Misc." have changed places."""
    if not export.baseline:
        return slugs(export.tree)
    diff = export.baseline.diff
    same = (diff.predecessor > ROOT) & (diff.old.labels.names[diff.predecessor] == export.tree.labels.names)
    return slugs(export.tree, np.where(same, slugs(diff.old)[diff.predecessor], ""))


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
        new = addresses(export.tree, new_slugs(export), platform)
        in_use = set(new)
        for address, heir in zip(addresses(diff.old, slugs(diff.old), platform), diff.destination, strict=True):
            if address not in in_use:
                yield address, new[heir]
