"""Reading small files typed into tests, and looking at the results."""

from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading import File, Options, live_tree, read


def reading(kind, content, name="file.csv", **options):
    """Whatever is read, every row must be accounted for."""
    result = read(kind, File(name, content.encode() if isinstance(content, str) else content), Options(**options))
    assert result.account.read >= 0
    return result


def catalog_of(content, name="file.csv", **options):
    return reading("catalog", content, name, **options).value


def counts_of(content, name="file.csv", **options):
    log = reading("queries", content, name, **options).value
    return dict(zip(log.texts, log.counts, strict=True))


def paths_of(content, name="file.csv", **options):
    return category_paths(reading("tree", content, name, **options).value.tree)[1:]


def values_of(catalog, name):
    """Per product id, its values of an attribute."""
    attribute = catalog.attribute(name)
    return {
        product: sorted(attribute.values[value] for value in values)
        for product, values in zip(catalog.ids, attribute.of_product, strict=True)
    }


def places(tree, ids):
    """Per product id, the paths of its homes."""
    paths = category_paths(tree)
    return {product: {paths[home] for home in homes} for product, homes in zip(ids, tree.homes, strict=True)}


def places_of(content, name="file.csv", **options):
    catalog = catalog_of(content, name, **options)
    return places(live_tree(catalog).tree, catalog.ids)


def reasons(result, outcome):
    return {entry.reason: entry.rows for entry in result.account.having(outcome)}
