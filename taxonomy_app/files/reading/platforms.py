"""What is particular to each shop platform's catalog export. One reader does the rest.

Column patterns match a whole `vocabulary.key_of` a name: lower case, letters and digits only.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from taxonomy_app.files.reading.vocabulary import matches


@dataclass(frozen=True, kw_only=True)
class Platform:
    label: str
    signatures: tuple[str, ...] = ()  # it is this platform when, for one of these, each pattern matches a column
    handed_back: str = ""  # or when it is a bare import file: this matches the header, a line break and a category
    roles: Mapping[str, str] = field(default_factory=dict)  # role -> patterns, best first
    closed: bool = False  # its other columns are bookkeeping, never attributes
    naming: str = ""  # where it matches a column's name, its group is the attribute's name
    values_separator: str = ""  # between the values of any attribute
    level_separator: str = ""
    branch_separator: str = ""
    escaped: str = ""  # the separator that a backslash makes part of a name
    html: bool = False  # names hold entities, such as &amp;
    html_titles: bool = False  # only titles do
    overrides: str = ""  # the column that is filled in rows which only reword a product for another store or language
    first_row: str = ""  # the columns that are empty in rows which continue the product above
    rooted: bool = False  # every path starts at a root category that shoppers never see
    coded: bool = False  # categories are named by their codes
    category_url: str = "/{path}"  # of `path`, the slugs from the top down, or `handle`, the same joined by hyphens
    slug_drops: str = "['’]"  # what a slug leaves out of a name; other punctuation becomes a hyphen
    slugs_last: bool = False  # a category keeps its slug when it is renamed
    slugs_unique: bool = False  # in the whole tree, not only among siblings

    def made(self, keys: list[str], opening: str) -> bool:
        return bool(self.handed_back and re.match(self.handed_back, opening)) or any(
            all(any(matches(pattern, key) for key in keys) for pattern in signature.split())
            for signature in self.signatures
        )


# WooCommerce writes its headers in the shop's language.
_WOO_OPTION = r"attribute?\d+name|nom(bre|e)?d(el+|o)at+ribut[oe]?\d+|naameigenschap\d+|(имя|название)атрибута\d+"
_WOO_VALUE = r"attribute?\d+(values?|werte?)|val(eurs|ores?)d(el+|o)at+ributo?\d+|waarden?eigenschap\d+|значени.+\d"
_WOO_PRICE = "regularprice|regularerpreis|tarifregulier|preci?onormal|prezzodilistino|reguliereprijs|базоваяцена"
_WOO_CATEGORIES = "categories|kategorien|categorias|categorie|categorieen|категории"
_WOO_SKU = "sku artikelnummer ugs артикул"

PLATFORMS = {
    "shopify": Platform(
        label="Shopify",
        signatures=(r"(url)?handle option1name|variant(sku|price)|bodyhtml|vendor",),
        roles={
            "id": "handle urlhandle",
            "title": "title",
            "alias": "variants?sku sku",
            "category": "productcategory standard(ized)?producttype (custom)?(product)?type",
            "option-name": r"option\dname",
            "option-value": r"option\dvalue",
            "values": "tags",
            "attribute": "vendor (custom)?(product)?type (variants?)?price googleshopping(gender|agegroup)",
            "auto": ".*metafields?.*",
        },
        closed=True,
        naming=r"(?i)(?:Variant |variants\.|Google Shopping / |Metafield: \w+\.)?(.+?)(?: \(.*metafields.*\)| \[.*\])?",
        values_separator=";",
        level_separator=">",
        branch_separator="none",
        category_url="/collections/{handle}",
    ),
    "woocommerce": Platform(
        label="WooCommerce",
        signatures=(_WOO_OPTION, f"{_WOO_PRICE} {_WOO_CATEGORIES}"),
        handed_back=r"(ID|SKU),Categories\n",
        roles={
            "id": f"id {_WOO_SKU}",
            "title": "name nom nombre nome naam имя",
            "alias": _WOO_SKU,
            "parent": "parent ubergeordnetesprodukt superior genitore hoofd ascendente родительский",
            "category": _WOO_CATEGORIES,
            "option-name": _WOO_OPTION,
            "option-value": _WOO_VALUE,
            "values": "tags? brands schlagworter marken etiquettes marques etiquetas marcas marchi merken метки бренды",
            "attribute": rf"{_WOO_PRICE} preco (weight|length|width|height)\w{{1,3}}",
        },
        closed=True,
        values_separator=",",
        level_separator=">",
        branch_separator=",",
        escaped=",",
        html=True,
        category_url="/product-category/{path}/",
        slug_drops=r"[^\w\s./–—-]",
        slugs_last=True,
        slugs_unique=True,
    ),
    "magento1": Platform(
        label="Magento 1",
        signatures=("sku store attributeset type",),
        roles={
            "id": "sku",
            "title": "name",
            "category": "category",
            "variants": "superproductssku",
            "ignore": """store attributeset type rootcategory productwebsites .*config.* .*qty.* is.* gift.* backorders
                (special|minimal|msrp|tier|group|links|super|media|associated|custom|news).*
                optionscontainer pagelayout""",
        },
        level_separator="/",
        branch_separator="none",
        first_row="sku",
        category_url="/{path}.html",
    ),
    "magento": Platform(
        label="Magento",
        signatures=("sku attributesetcode|storeviewcode|additionalattributes|configurablevariations|productwebsites",),
        handed_back=r"sku,categories\n(Default Category|[^/>]+/\S)",
        roles={
            "id": "sku",
            "title": "name",
            "category": "categories",
            "pairs": "additionalattributes",
            "variants": "configurablevariations",
            "ignore": """storeviewcode attributesetcode product(type|websites|online|options.*) .*config.* .*qty.*
                (special|map|msrp).* (custom|page)(design|layout).* new(from|to).* display.* gift.* allow.* is.*
                (related|crosssell|upsell|associated|bundle|downloadable).* customoptions hidefrom.* deferred.*""",
        },
        values_separator="|",
        level_separator="/",
        escaped="/",
        html_titles=True,
        overrides="storeviewcode",
        rooted=True,
        category_url="/{path}.html",
        slug_drops="",
        slugs_last=True,
    ),
    "akeneo": Platform(
        label="Akeneo",
        signatures=("sku|identifier|uuid family enabled|groups|categories", "code familyvariant"),
        handed_back=r"(sku|uuid|identifier|code);categories\n[\w,]*$",
        roles={
            "id": "sku identifier uuid code",
            "parent": "parent",
            "category": "categories",
            "ignore": "enabled familyvariant .*groups .+products .+productmodels .+unit",
        },
        naming=r"(.+?)-(?:[a-z]{2}_[A-Z]{2}|[A-Z]{3})(?:-\w+)?",
        values_separator=",",
        level_separator="none",
        branch_separator=",",
        coded=True,
    ),
    "vendure": Platform(
        label="Vendure",
        signatures=("slug(..)? optiongroups(..)? optionvalues(..)? sku",),
        roles={
            "id": "slug slugen slug.. sku",
            "title": "name nameen name..",
            "alias": "sku",
            "pairs": "(variant)?facets(en)?",
            "ignore": "(name|slug|(variant)?facets).. option(groups|values).* (variant)?assets",
        },
        naming="(?:product|variant):(.+)",
        first_row="name(..)?",
    ),
    "google": Platform(
        label="Google Merchant",
        signatures=("id title googleproductcategory|imagelink|itemgroupid",),
        roles={
            "id": "id",
            "title": "title",
            "category": "producttype googleproductcategory",
            "ignore": r"""googleproductcategory customlabel\d identifierexists adult isbundle .*destination
                productdetail.*""",
        },
        naming="g:(.+)",
        level_separator=">",
        html=True,
    ),
    "table": Platform(label="Any table"),
}
