from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from taxonomy_app.caching import Cache


@pytest.mark.parametrize(("size", "kept"), [(250_000, 4), (10**9, 3), (1, 100)])
def test_the_latest_values_that_fit_are_kept(size, kept):
    cache = Cache(1, lambda value: size)
    for key in range(200):
        cache.put(key, key)
    assert [key for key in range(200) if cache.get(key) is not None] == list(range(200 - kept, 200))


def test_an_empty_value_is_not_made_again():
    cache = Cache(1, len)
    assert cache.fetch("key", list) is cache.fetch("key", list)


def test_threads_that_miss_together_go_on_with_one_value():
    cache, together = Cache(1, len), Barrier(4)
    with ThreadPoolExecutor(4) as threads:
        values = list(threads.map(lambda _: cache.fetch("key", lambda: [together.wait()]), range(4)))
    assert all(value is values[0] for value in values)
