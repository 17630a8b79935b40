"""The roles that a column can play in each kind of file, and the names that announce them."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath

KINDS = {
    "catalog": "Catalog",
    "queries": "Searches",
    "results": "Search results",
    "tree": "Category tree",
    "popularity": "Popularity",
    "part-worths": "Part-worths",
    "ratings": "Conjoint ratings",
}
_ROLES = {
    "catalog": {
        "id": "Product id",
        "title": "Title",
        "popularity": "Popularity",
        "category": "Category path",
        "level": "Category level",
        "attribute": "Attribute",
        "values": "Attribute with several values",
        "parent": "Variant of",
        "alias": "Another id",
        "bound": "Branches allowed",
        "option-name": "Name of an option",
        "option-value": "Value of an option",
        "pairs": "Attributes as name=value",
        "variants": "List of variants",
    },
    "queries": {"query": "Search", "count": "Weight", "date": "Date"},
    "results": {
        "query": "Search",
        "id": "Product id",
        "rating": "Rating",
        "score": "Score",
        "rank": "Rank",
        "clicks": "Clicks",
        "count": "Times searched",
    },
    "tree": {
        "path": "Category path",
        "level": "Category level",
        "code": "Category code",
        "parent": "Parent’s code",
        "name": "Category name",
        "depth": "Number of its level",
        "position": "Order among siblings",
        "alias": "The shop’s code, beside an id",
        "rule": "Rule, as JSON",
        "lock": "Lock",
        "id": "Product id",
    },
    "popularity": {"id": "Product id", "popularity": "Popularity"},
    "part-worths": {"attribute": "Attribute", "value": "Value", "worth": "Part-worth"},
    "ratings": {"rating": "Rating", "attribute": "Attribute"},
}
ROLES = {kind: roles | {"ignore": "Not used"} for kind, roles in _ROLES.items()}

# Each is a list of patterns, best first, that match the whole `key_of` a column's name.
QUERY_BY_NAME = """(top|user|site|original)?(search)?quer(y|ies)(text|string)?
    (site)?search(ed)?(term|keyword|phrase|word|text|string)s?
    (haufigste)?such(anfrage|begriff|wort)(e|en|n)? requetes?(lesplusfrequentes|principales)?
    termes?derecherche (principais)?consultas?(principales|masfrecuentes)? terminos?debusqueda
    termos?depesquisa querypiufrequenti (populairste|meestgebruikte)?zoek(opdracht|term|woord)(en)?
    najczestszezapytania 上位のクエリ 検索キーワード 热门查询 (популярные)?запросы?"""
QUERY = f"{QUERY_BY_NAME} keywords? motscles? terms? search recherches? q label"
PRODUCT_ID = """(product|item|article|doc|document|object|listing|offer)(id|uid|sku|code|number|no) sku(id|code)? asin
    (artikel|produkt|art)(nummer|nr|id) id(produit|producto)"""
ANY_ID = f"{PRODUCT_ID} u?u?id uniq(ue)?id identifi(er|ant) upc gtin ean isbn stockcode ref(erence|erencia)? cod(e|igo)"
TITLE_BY_NAME = """(product|item|article)(display)?(title|name) title (display)?name (title|name)en(us|gb)?.*
    (title|name).{4} (artikel|produkt)?(name|bezeichnung|titel) (titre|nom|libelle|designation)(du)?(produit)?
    (titulo|titolo|nombre|nome|naam|nazwa)(de|del|do)?(produc?t[ou])? имя название наименование"""
TITLE = f"{TITLE_BY_NAME} product item label"
POPULARITY = """popularity(score)? baskets orders purchases (net)?(units|items|quantity|qty|number)(sold|purchased)
    (total|net)?sales (net)?units netquantity sold (page|item|product)?(views|viewed) clicks (item)?revenue salesvalue
    beliebtheit verkaufe absatz umsatz popularite ventes popularidad ventas"""
# Search Console puts the period of a comparison before each name, and Google Analytics counts "events".
_PERIOD = r"((last|letzte|ultim|afgelopen).*|\d+derniers\w+)?"
_CLICKS = "(clicks?|klicks?|clics?|cliques|klikken|klikniecia|クリック数|клики)"
COUNT = rf"""(total|unique)*searches (search|query)(count|volume|frequency) numberof(searches|uses)
    eventcount ereignisanzahl nombredevenements numerodeeventos contagemdeeventos conteggioeventi
    count frequency freq popularity weight volume uses {_PERIOD}{_CLICKS} \d+{_CLICKS} hits (nb)?visits
    (total)?sessions (total)?users anzahl suchen haufigkeit nombre recherches busquedas"""
_IMPRESSIONS = "(impress?(ions?|ionen|iones|ioni|oes)|vertoningen|wyswietlenia|表示回数|показы)"
IMPRESSIONS = rf"{_PERIOD}{_IMPRESSIONS} \d+{_IMPRESSIONS}"
DATE = "(search|event|query)?(date|day) (date|query|event|search)?time(stamp)? (created|searched)at datum fecha data"
RATING = """(final|mean|median|average|avg)?(rating|relevance(label|grade)?) judge?ment grade (esci)?label
    bewertung"""
CLICKS = "clicks? clickcount klicks clics purchases orders conversions"
SCORE = "(relevance|search)?score similarity"
RANK = "rank(ing)? position pos rang"
NUMBERED_LEVEL = r"""
    (product)?(cat|category|kategorie|categorie|categoria)?(level|lvl|tier|ebene|niveau|nivel|l)\d+(name)?
    (product)?(sub)?(cat|category|kategorie|categorie|categoria)(name)?\d+ l\d+category"""
# From the top of a tree down.
NAMED_LEVEL = """division department(name)? (master|main|top|root|parent|haupt|ober)(category|kategorie) aisle
    (product)?(category|kategorie|categorie|categoria)(name)?
    (product)?(sub|unter|sous)(categor(y|ie|ia)|kategorie)(name)? subsubcategory (product|article|item)type
    segment(name|title) family(name|title) class(name|title) (commodity|brick)(name|title)"""
PATH = r"""(product)?categor(y|ies)(path|tree|hierarchy)s?(name)? (full)?path(name)? breadcrumbs?(name)? taxonomy
    (hierarchical)?categorieslvl\d+ (product)?categor(y|ies)(names?|xyz)? kategorien?(pfad)? [ck]ategori(e|a|een)s?
    warengruppe категори[ия] (googleproduct|product)(category|type) cat categor(y|ies)(id|code)s?"""
BOUND = "(max)?branch(es|bound)"
CODE = "(category|unique|term|node|entity|iab)?(id|code) idcategory (category)?(key|handle|slug) gid"
PARENT = """parent(category)?(id|code|key|handle|slug|name)? (category)?(id)?parent(id)? (is)?child(category)?(of|to)
    broader (ober|eltern)kategorie"""
CATEGORY_NAME = """(category)?name (pref)?label (label|name)enus (label|name)en.. (label|name).{2,4} title
    (iab|sub|child)?category child"""
DEPTH = "(category)?(level|depth|tier) ebene niveau nivel indentation"
POSITION = "position (sort|menu)?order"
WORTH = "partworths? utility worth (importance|weight|score)"

# The first is the column without which a table is not of that kind.
_KNOWN = {
    "catalog": (ANY_ID, TITLE, POPULARITY, PATH, NAMED_LEVEL, NUMBERED_LEVEL, "handle brand price colou?r description"),
    "queries": (QUERY, COUNT, IMPRESSIONS, DATE),
    "results": (QUERY, ANY_ID, RATING, CLICKS, SCORE, RANK),
    "tree": (PARENT, PATH, NUMBERED_LEVEL, NAMED_LEVEL, CODE, CATEGORY_NAME, PRODUCT_ID),
    "popularity": (ANY_ID, POPULARITY),
    "part-worths": (WORTH, "attribute value level"),
    "ratings": (RATING, SCORE, ANY_ID),
}

_SHEETS = {"catalog": "products? catalog", "queries": "queries searches", "tree": "tree categories"}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A column's name without case, accents, spaces, punctuation or Google's prefix."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:200]).casefold().removeprefix("g:")))


@lru_cache(maxsize=256)
def _compiled(patterns: str) -> list[re.Pattern[str]]:
    # Decomposed like the keys, which lose the marks of letters such as "ポ".
    plain = "".join(part for part in unicodedata.normalize("NFKD", patterns) if not unicodedata.combining(part))
    return [re.compile(pattern) for pattern in plain.split()]


@lru_cache(maxsize=4096)
def rank_in(patterns: str, key: str) -> int | None:
    """The place of the first pattern that matches."""
    return next((rank for rank, pattern in enumerate(_compiled(patterns)) if pattern.fullmatch(key)), None)


def matches(patterns: str, key: str) -> bool:
    return rank_in(patterns, key) is not None


def familiarity(kind: str, names: list[str]) -> int:
    """How strongly these names suggest the header of this kind of file."""
    keys = {key_of(name) for name in names[:100] if 0 < len(name) < 60}
    known = " ".join(_KNOWN[kind])
    return sum(matches(known, key) for key in keys) + any(matches(_KNOWN[kind][0], key) for key in keys)


def promise(kind: str, sheet: str, header: list[str]) -> tuple[bool, int]:
    """How likely a sheet, or a file in an archive, is to be the one to read."""
    return matches(_SHEETS.get(kind, ""), key_of(PurePosixPath(sheet).stem)), familiarity(kind, header)
