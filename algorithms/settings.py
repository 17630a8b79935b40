"""Every setting, declared once. The forms, the API and the command line derive from these fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from algorithms.errors import Refused

ALGORITHMS = {
    "demand": "From searches",
    "attribute": "From attributes",
    "ctcr": "CTCR (Avron et al.)",
    "cct": "CCT (Avron et al.)",
    "ic-q": "Cluster products by searches (IC-Q)",
    "ic-s": "Cluster products by titles (IC-S)",
    "existing": "Live tree",
    "attribute-exact": "From attributes, exact",
    "gencat": "GENCAT (Sung et al.)",
    "c45": "C4.5",
}
SIMILARITIES = {"jaccard": "Jaccard", "f1": "F1", "perfect-recall": "Perfect recall", "exact": "Exact"}
MODES = {"threshold": "A match counts in full", "cutoff": "A match counts by its similarity"}
METRICS = {"clicks": "Clicks", "unimportance": "Unimportance"}
EFFORTS = {"quick": "Quick", "standard": "Standard", "thorough": "Thorough"}
PUBLISHABLE_DEPTH, PUBLISHABLE_CHILDREN = 8, 30


@dataclass(frozen=True)
class About:
    """How a setting is shown and checked."""

    label: str
    help: str
    choices: Mapping[str, str] | None = None
    low: float | None = None
    high: float | None = None

    def check(self, value: Any) -> None:
        if self.choices is not None and value not in self.choices:
            raise Refused(f"{self.label} must be one of {', '.join(self.choices)}, not “{value}”.")
        if self.low is not None and not self.low <= value <= self.high:
            raise Refused(f"{self.label} must be between {self.low:g} and {self.high:g}, not {value:g}.")


def setting(default: Any, label: str, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"about": About(label, help, **limits)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings. None leaves the choice to the product."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            if (value := getattr(self, declared.name)) is not None:
                declared.metadata["about"].check(value)

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """From those of `values` that belong to this group."""
        return cls(**{declared.name: values[declared.name] for declared in fields(cls) if declared.name in values})


@dataclass(frozen=True, kw_only=True)
class Yardstick(Settings):
    """How a tree is measured."""

    similarity: str = setting(
        "jaccard",
        "Similarity",
        "Jaccard is the share of their products that a category and a search have in common. F1 is more lenient.",
        choices=SIMILARITIES,
    )
    mode: str = setting("threshold", "Scoring", "What a match earns, for Jaccard and F1.", choices=MODES)
    threshold: float = setting(
        0.8, "Match threshold", "The similarity at which a category covers a search (δ).", low=0.01, high=1
    )
    max_branches: int = setting(
        1, "Branches per product", "In how many branches a product may sit. 0 means any number.", low=0, high=100
    )
    page_size: int = setting(24, "Page size", "Products on one page of a category.", low=1, high=100_000)
    m: float | None = setting(
        None,
        "Cost of an unimportant click",
        "The cost of a link with no part-worth (m). By default just above the largest part-worth.",
        low=0,
        high=1e9,
    )

    @property
    def graded(self) -> bool:
        """Whether a covered search earns its similarity rather than 1."""
        return self.mode == "cutoff" and self.similarity in ("jaccard", "f1")


@dataclass(frozen=True, kw_only=True)
class BuildSettings(Yardstick):
    """How a tree is built. A run starts from a copy of the yardstick."""

    algorithm: str | None = setting(
        None, "Algorithm", "By default from searches when there are any, else from attributes.", choices=ALGORITHMS
    )
    effort: str = setting("standard", "Effort", "More effort takes longer and finds a better tree.", choices=EFFORTS)
    anticipate: bool = setting(
        True,
        "Prepare for unseen searches",
        "Also make the categories that shoppers are likely to search for next, such as your other product types.",
    )
    stay_close: float = setting(
        0.0,
        "Stay close to the live tree",
        "From 0 to 1: the share of the weight that goes to its categories.",
        low=0,
        high=1,
    )
    attribute_share: float = setting(
        0.0,
        "Follow attribute values",
        "From 0 to 1: the share of the weight that goes to values, such as a brand.",
        low=0,
        high=1,
    )
    metric: str | None = setting(
        None,
        "Minimise",
        "What attribute splits minimise. By default unimportance when there are part-worths, else clicks.",
        choices=METRICS,
    )
    top_levels: int | None = setting(
        None,
        "Levels kept from the live tree",
        "A tree from attributes starts beneath them. By default all. 0 starts afresh.",
        low=0,
        high=1000,
    )
    subdivide: bool = setting(
        False, "Split large categories", "Finish by splitting categories longer than a page by their attributes."
    )
    max_depth: int | None = setting(
        None, "Most levels", "By default 8, and no limit for the papers’ algorithms. 0 means none.", low=0, high=1000
    )
    max_children: int | None = setting(
        None,
        "Most subcategories",
        "Per category. By default 30, and no limit for the papers’ algorithms. 0 means none.",
        low=0,
        high=1_000_000,
    )
    min_products: int = setting(1, "Fewest products", "The fewest products in a category.", low=0, high=10_000_000)
    max_categories: int = setting(0, "Most categories", "In the whole tree. 0 means no limit.", low=0, high=10_000_000)
    seed: int = setting(0, "Seed", "The same input, settings and seed give the same tree.", low=0, high=2**31 - 1)
    cores: int = setting(0, "Cores", "How many to use. 0 means all. The tree does not depend on it.", low=0, high=1024)

    def resolved(self, has_searches: bool) -> BuildSettings:
        """With the algorithm and the shape limits decided."""
        algorithm = self.algorithm or ("demand" if has_searches else "attribute")
        limited = algorithm in ("demand", "attribute")
        return replace(
            self,
            algorithm=algorithm,
            max_depth=PUBLISHABLE_DEPTH * limited if self.max_depth is None else self.max_depth,
            max_children=PUBLISHABLE_CHILDREN * limited if self.max_children is None else self.max_children,
        )
