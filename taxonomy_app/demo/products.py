"""The demo shop's catalog."""

from typing import Any

from numpy.random import Generator

COLUMNS = ("id", "title", "category", "sales", "price", "brand", "product type", "audience", "colour", "material")
POSSESSIVES = {"Women": "Women's", "Men": "Men's", "Kids": "Kids'"}
MISFILED = 0.004  # the share of products that the live tree has on another product's shelf

Product = dict[str, Any]


def make_products(vocabulary: dict[str, Any], rng: Generator) -> list[Product]:
    products = [_product(vocabulary, kind, rng) for kind in vocabulary["kinds"] for _ in range(kind["count"])]
    trap = vocabulary["trap"]
    for product in [each for each in products if each["product type"] == trap["kind"]][: trap["count"]]:
        product.update(brand=trap["brand"], line=trap["line"], category=trap["shelf"], audience="Men")
    for misfiled, other in rng.integers(len(products), size=(int(MISFILED * len(products)), 2)):
        products[misfiled]["category"] = products[other]["category"]
    products = [products[position] for position in rng.permutation(len(products))]
    for number, product in enumerate(products, 10_001):
        product.update(id=f"SKU-{number}", title=_title(product))
    return products


def _product(vocabulary: dict[str, Any], kind: dict[str, Any], rng: Generator) -> Product:
    def pick(choices: list[str]) -> str:
        return choices[int(len(choices) * rng.random() ** 1.4)]

    department = vocabulary["departments"][kind["shelf"].partition(" > ")[0]]
    audience = pick(kind.get("audiences") or department.get("audiences", [""]))
    return {
        "category": kind["shelf"].format(audience),
        "sales": int((8 + kind["searches"] / 5) * rng.lognormal(0, 1.1)),
        "price": f"{round(kind['price'] * rng.lognormal(0, 0.35)) - 0.01:.2f}",
        "brand": pick(department["brands"]),
        "product type": kind["plural"],
        "audience": audience,
        "colour": pick(vocabulary["colours"]),
        "material": pick(kind["materials"]),
        "line": rng.choice(vocabulary["lines"]),
        "style": pick(kind["styles"]),
        "noun": kind["noun"],
        "extra": kind.get("extra", "") if rng.random() < 0.25 else "",
    }


def _title(product: Product) -> str:
    audience = POSSESSIVES.get(product["audience"], "")
    extra = product["extra"] and f"with {product['extra']}"
    words = (product["brand"], product["line"], audience, product["material"], product["style"], product["noun"], extra)
    return f"{' '.join(filter(None, words))} - {product['colour']}"
