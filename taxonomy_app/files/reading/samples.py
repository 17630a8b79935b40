"""How many records a reader found, and the first few as it understood them."""

from algorithms.catalog import Catalog
from algorithms.demand.log import Results, SearchLog
from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading.numbers import spelled
from taxonomy_app.files.reading.outline import Outline
from taxonomy_app.files.reading.popularity import Popularity
from taxonomy_app.files.reading.preferences import PartWorths, Ratings

Sample = tuple[int, list[dict[str, str]]]
SIZE = 10


def of_catalog(catalog: Catalog) -> Sample:
    origin, ranked = catalog.origin, (catalog.popularity != 1).any()
    return len(catalog), [
        {
            "id": catalog.ids[product],
            "title": catalog.titles[product],
            "popularity": spelled(catalog.popularity[product]) if ranked else "",
            "categories": "; ".join(filter(None, (" > ".join(origin.paths[path]) for path in origin.listed[product])))
            if origin
            else "",
            "attributes": _values(catalog, product),
        }
        for product in range(min(SIZE, len(catalog)))
    ]


def _values(catalog: Catalog, product: int) -> str:
    return "; ".join(
        f"{attribute.name}: {', '.join(attribute.values[value] for value in attribute.of_product[product])}"
        for attribute in sorted(catalog.attributes, key=lambda attribute: attribute.name.casefold())
        if len(attribute.of_product[product])
    )


def of_log(log: SearchLog) -> Sample:
    rows = [
        {"search": text, "count": spelled(count)} for text, count in zip(log.texts[:SIZE], log.counts, strict=False)
    ]
    if log.daily:
        for search, row in enumerate(rows):
            row["last day"] = str(log.daily.day[log.daily.search == search].max())
    return len(log.texts), rows


def of_results(results: Results) -> Sample:
    pairs = zip(results.products.owners()[:SIZE], results.products.values, strict=False)
    rows = [{"search": results.texts[search], "product": results.product_ids[product]} for search, product in pairs]
    if results.relevance is not None:
        for row, relevance in zip(rows, results.relevance, strict=False):
            row[results.relevance_kind] = spelled(-relevance if results.relevance_kind == "rank" else relevance)
    return len(results.products.values), rows


def of_outline(outline: Outline) -> Sample:
    tree = outline.tree
    first = len(tree) - len(outline)
    shown = zip(tree.labels.codes[first : first + SIZE], category_paths(tree)[first:], strict=False)
    return len(outline), [{"code": code, "path": " > ".join(path) or tree.labels.names[0]} for code, path in shown]


def of_popularity(popularity: Popularity) -> Sample:
    shown = zip(popularity.ids[:SIZE], popularity.values, strict=False)
    return len(popularity.ids), [{"id": product, "popularity": spelled(value)} for product, value in shown]


def of_part_worths(worths: PartWorths) -> Sample:
    rows = [
        {"attribute": attribute, "value": value, "part-worth": spelled(worth)}
        for attribute, values in worths.items()
        for value, worth in values.items()
    ]
    return len(rows), rows[:SIZE]


def of_ratings(ratings: Ratings) -> Sample:
    return len(ratings.ratings), [
        {"profile": _values(ratings.profiles, profile), "rating": spelled(rating)}
        for profile, rating in enumerate(ratings.ratings[:SIZE])
    ]
