from algorithms.warmup import STEPS, tiny_shop


def test_every_step_makes_something_of_the_tiny_shop():
    """A step that raised would leave a worker cold, and only its log would say so."""
    shop = tiny_shop()
    assert all(step(shop) is not None for step in STEPS)
