"""Any sequence of edits, undos, redos and restarts, against a plain list of the trees that undo should return to."""

from contextlib import suppress
from dataclasses import astuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from taxonomy_app.actions import history
from taxonomy_app.actions.edits import VERBS
from taxonomy_app.arguments import arguments_of
from tests.desk import Desk, contents, forget_cached_trees
from tests.oracles import members, naive_score
from tests.shop import SEARCHES, catalog_rows

ARGUMENTS = {
    "name": st.sampled_from(["Sale", "=1+1", "A > B", "<b>"]),
    "index": st.integers(0, 4),
    "scope": st.sampled_from(["none", "category", "subtree"]),
    "products": st.lists(st.sampled_from([row[0] for row in catalog_rows()]), min_size=1, max_size=8),
    "words": st.sampled_from(["", "red", "alder"]),
    "direct": st.booleans(),
    "search": st.sampled_from(list(SEARCHES)),
    "source": st.just("search"),
    "attribute": st.sampled_from(["brand", "colour", "price"]),
}


class Editing(RuleBasedStateMachine):
    def __init__(self, desk, applied):
        super().__init__()
        self.desk, self.applied = desk, applied
        self.done, self.undone = [contents(desk.tree)], []
        self.used_ids = set(desk.tree.labels.ids.tolist())

    @rule(verb=st.sampled_from(list(VERBS)), data=st.data())
    def edit(self, verb, data):
        ids = self.desk.tree.labels.ids.tolist()
        choices = ARGUMENTS | dict.fromkeys(["category", "target"], st.sampled_from(ids))
        arguments = {name: data.draw(choices[name]) for name in arguments_of(verb)().fields}
        if verb == "move_products":
            del arguments["category"]
        with suppress(Refused):
            self.desk.edit(verb, **arguments)
            new_ids = set(self.desk.tree.labels.ids.tolist()) - set(ids)
            assert not new_ids & self.used_ids
            self.used_ids |= new_ids
            self.done, self.undone = [*self.done, contents(self.desk.tree)], []
            self.applied.add(verb)

    @precondition(lambda self: len(self.done) > 1)
    @rule()
    def undo(self):
        self.desk.undo()
        self.undone.append(self.done.pop())

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.desk.redo()
        self.done.append(self.undone.pop())

    @precondition(lambda self: len(self.done) > 1)
    @rule()
    def restart(self):
        forget_cached_trees()

    @invariant()
    def the_tree_is_valid_and_its_metrics_are_those_of_a_full_rescore(self):
        state = self.desk.state
        state.tree.validate(state.problem.catalog.bounds(1))
        assert contents(state.tree) == self.done[-1]
        rescored = measure_tree(state.tree, state.problem, state.yardstick)
        assert astuple(state.metrics) == pytest.approx(astuple(rescored))
        naive = naive_score(members(state.tree), state.problem.sets, state.yardstick)
        assert state.metrics.coverage == pytest.approx(naive)

    def teardown(self):
        for _ in self.done[1:]:
            self.desk.undo()
        forget_cached_trees()
        assert contents(self.desk.tree) == self.done[0]
        assert self.desk.head.undo_to is None


def test_any_sequence_keeps_the_tree_valid_and_can_be_undone(shop, owner, monkeypatch):
    monkeypatch.setattr(history, "SMALLEST_BACKLOG", 6 * history.PATCH_COST)
    applied = set()
    effort = settings(
        max_examples=15,
        stateful_step_count=25,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Editing(Desk(shop, owner), applied), settings=effort)
    assert len(applied) > len(VERBS) / 2
