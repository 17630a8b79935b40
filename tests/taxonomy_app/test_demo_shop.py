import pytest

from algorithms.build import build
from algorithms.checks import check
from algorithms.demand.coverage import measure
from algorithms.demand.preparation import prepare
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from taxonomy_app.demo import demo_files
from taxonomy_app.files import reading


@pytest.fixture(scope="module")
def readings():
    files = demo_files()
    return [
        reading.read(kind, reading.File("demo.csv", data))
        for kind, data in zip(("catalog", "queries"), files, strict=True)
    ]


@pytest.fixture(scope="module")
def problem(readings):
    live = reading.live_tree(readings[0].value)
    return Problem(live.catalog, prepare(live.catalog, readings[1].value, None, live.tree).sets, live.tree)


def test_the_seed_decides_the_files():
    assert demo_files(1) == demo_files(1) != demo_files(2)


def test_the_files_are_read_whole_with_their_dates(readings):
    assert [each.account.skipped for each in readings] == [0, 0]
    assert readings[1].value.daily is not None


def test_a_built_tree_covers_far_more_than_todays_and_leaves_work_to_do(problem):
    settings = BuildSettings(effort="quick")
    today, built = (measure(tree, problem.sets, settings) for tree in (problem.existing, build(problem, settings).tree))
    assert today.score + 0.3 < built.score < 0.95
    assert not built.set_sizes.all()


def test_the_checks_find_the_blazer_sneakers(problem):
    first = check(problem.existing, problem.catalog, BuildSettings())[0]
    assert len(first.products) == 9
    assert all("Vantrel Blazer" in problem.catalog.titles[product] for product in first.products)
