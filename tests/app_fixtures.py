"""Projects with data in them, shared by the tests of pages, the API and the browser."""

import pytest

from tests.desk import Desk
from tests.shop import built, stock


@pytest.fixture
def shop(project, owner):
    """`project`, with the catalog, live tree and searches of tests/shop.py."""
    return stock(project, owner)


@pytest.fixture
def shop_tree(shop, owner):
    """A Taxonomy built from the shop's searches."""
    return built(shop, owner)


@pytest.fixture
def desk(shop, owner):
    """An editable copy of the shop's live tree."""
    return Desk(shop, owner)
