from contextlib import suppress

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from algorithms.arrays import Rows
from algorithms.editing import edits
from algorithms.editing.live import Delta, Live
from algorithms.editing.patches import Patch, patched
from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from algorithms.settings import Yardstick
from algorithms.tree import Lock, Tree
from tests.algorithms.editing.shops import assert_locks_and_rules_hold, assert_same, random_shop, tree_of
from tests.oracles import VARIANTS, members, naive_score, shirts

PICK = st.integers(0, 99)


class Editing(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 9999), branches=st.integers(1, 2), variant=st.sampled_from(VARIANTS))
    def open_a_shop(self, seed, branches, variant):
        self.start, self.problem = random_shop(np.random.default_rng(seed), branches)
        self.catalog = self.problem.catalog
        self.live = Live.of(self.start, self.problem, Yardstick(threshold=0.6, max_branches=branches, **variant))
        self.patches, self.undoings, self.next_id = [], [], 100

    def category(self, pick):
        return int(self.live.tree.labels.ids[pick % len(self.live.tree)])

    def apply(self, edit, *arguments):
        before = self.live.tree
        self.next_id += 1
        with suppress(Refused):
            self.live = self.live.step(edit(before, *arguments))
        assert_locks_and_rules_hold(before, self.live.tree, self.catalog)
        self.patches.append(Patch.between(before, self.live.tree))
        self.undoings.append(Patch.between(self.live.tree, before))

    @rule(category=PICK, name=st.sampled_from(["Boots", "=1+1", ""]))
    def rename(self, category, name):
        self.apply(edits.rename, self.category(category), name)

    @rule(category=PICK, parent=PICK, index=st.integers(0, 3))
    def move(self, category, parent, index):
        self.apply(edits.move, self.catalog, self.category(category), self.category(parent), index)

    @rule(category=PICK, index=st.integers(0, 3))
    def reorder(self, category, index):
        self.apply(edits.reorder, self.category(category), index)

    @rule(parent=PICK)
    def add(self, parent):
        self.apply(edits.add, self.category(parent), "New", self.next_id)

    @rule(source=PICK, into=PICK)
    def merge(self, source, into):
        self.apply(edits.merge, self.catalog, self.category(source), self.category(into))

    @rule(category=PICK)
    def delete(self, category):
        self.apply(edits.delete, self.category(category))

    @rule(category=PICK, search=st.integers(0, 5))
    def split(self, category, search):
        found = self.problem.sets.products[search]
        self.apply(edits.split_by_search, self.category(category), found, "Found", self.next_id)

    @rule(products=st.lists(st.integers(0, 11), min_size=1, max_size=4), into=PICK, source=st.just(0) | PICK)
    def move_products(self, products, into, source):
        self.apply(edits.move_products, self.catalog, products, self.category(into), self.category(source))

    @rule(category=PICK, kind=st.sampled_from(Lock))
    def lock(self, category, kind):
        self.apply(edits.lock, self.category(category), kind)

    @invariant()
    def live_metrics_equal_a_full_rescore_of_a_valid_tree(self):
        tree, yardstick = self.live.tree, self.live.yardstick
        uncached = Tree(tree.parent, Rows(tree.own.offsets, tree.own.values), tree.labels, tree.product_count)
        uncached.validate(self.catalog.bounds(yardstick.max_branches))
        assert self.live.metrics == measure_tree(uncached, self.problem, yardstick)
        assert self.live.metrics.coverage == pytest.approx(naive_score(members(tree), self.problem.sets, yardstick))

    @invariant()
    def patches_lead_here_and_back(self):
        assert_same(patched(self.start, self.patches), self.live.tree)
        assert_same(patched(self.live.tree, self.undoings[::-1]), self.start)


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=60, stateful_step_count=20, deadline=None, derandomize=True, database=None)


def test_a_delta_names_the_searches_gained_and_lost():
    problem = shirts()
    lightest, *_, heaviest = np.argsort(problem.sets.weights, kind="stable")
    everything = set(range(len(problem.catalog)))

    def live_for(row):
        found = problem.sets.products[row].tolist()
        return Live.of(tree_of({"": sorted(everything - set(found)), "a": found}), problem, Yardstick(threshold=1))

    delta = Delta.between(live_for(lightest), live_for(heaviest))
    assert (delta.gained.tolist(), delta.lost.tolist()) == ([heaviest], [lightest])
    assert delta.coverage == pytest.approx(1 / 5)
