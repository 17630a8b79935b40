"""What every builder takes and returns."""

from dataclasses import dataclass, field
from typing import Protocol

from algorithms.attributes.importance import Importance
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets
from algorithms.settings import BuildSettings
from algorithms.tree import Tree


@dataclass(frozen=True, eq=False)
class Problem:
    catalog: Catalog
    sets: Sets = field(default_factory=Sets.none)
    existing: Tree | None = None  # the shop's live tree, over the same catalog
    importance: Importance = field(default_factory=Importance)


@dataclass(frozen=True, eq=False)
class Built:
    tree: Tree  # holds every product
    optimal: bool = False  # proven, not guessed


class Progress(Protocol):
    def __call__(self, stage: str, done: float, score: float | None = None) -> bool:
        """Hear how far a stage is (0 to 1), and the best score so far. True asks to stop and keep that best."""


def silent(stage: str, done: float, score: float | None = None) -> bool:
    return False


class Builder(Protocol):
    def __call__(
        self, problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
    ) -> Built:
        """Build a tree under resolved settings. A builder that takes `start` keeps its locked categories."""
