"""The nouns for what shops sell, and the aisles and departments where they keep it, as `aisles.toml` lists them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from algorithms.arrays import Ints
from algorithms.publishing.wording import stem

Term = tuple[str, ...]  # the stems of a noun and, if it needs one, of the word before it


@dataclass(frozen=True, eq=False)
class Lexicon:
    departments: list[str]
    aisles: list[str]
    department_of: Ints  # per aisle
    senses: dict[Term, list[int]]  # the aisles where each may belong


@cache
def lexicon() -> Lexicon:
    departments = tomllib.loads(files(__package__).joinpath("aisles.toml").read_text("utf-8"))
    aisles = {name: terms for department in departments.values() for name, terms in department.items()}
    senses: dict[Term, list[int]] = {}
    for aisle, terms in enumerate(aisles.values()):
        for term in terms.split(","):
            senses.setdefault(tuple(map(stem, term.split())), []).append(aisle)
    department_of = np.repeat(np.arange(len(departments), dtype=np.int32), list(map(len, departments.values())))
    return Lexicon(list(departments), list(aisles), department_of, senses)
