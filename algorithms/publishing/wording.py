"""The little English that names need. In another language nothing here matches, and words stay as they are."""

import html
import re
from collections.abc import Sequence
from functools import lru_cache

from algorithms.tree import ROOT_NAME

LONGEST_LIST = 42  # characters


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What follows one of these in a title describes the product, and no longer says what it is.
PREPOSITIONS = _words("at by featuring for from in including includes on with without")
SMALL_WORDS = (PREPOSITIONS - _words("featuring including includes")) | _words("a an and of or the to x")
# Words that often end a title without saying what the product is.
QUALITIES = _words("""
    almond beige biscuit bisque black blue brown charcoal clear cream gray green grey ivory maroon multi multicolor
    natural navy olive orange pink platinum purple red silver tan teal white yellow
    aluminum brass bronze chrome copper gold graphite leather metal metallic nickel stainless stainless-steel steel
    assorted color colour dark discontinued finish large left light-duty long medium new only refurbished
    right self-cleaning small tall thick wide be not plus pro
""")
UNITS = _words("cm cu ft gal inch kg lb ml mm oz qt sq each pack pair piece count size edition series collection")
DESCRIPTIONS = QUALITIES | UNITS
# Nouns that need the word before them: a "trim kit" has nothing to do with a "first aid kit".
VAGUE_NOUNS = _words("""
    assembly assortment attachment bundle center centre combo device head kit machine maker package refill set solution
    station supply system unit
""")
# Nouns that every department has, so that they prove nothing about a shop.
GENERIC_NOUNS = _words("""
    ball block board cart clip cloth disc display frame holder hub key light mat module pin protector rack scope shell
    skin sleeve spring stand tool top weight
""")
POSSESSIVES = {"men": "Men's", "mens": "Men's", "women": "Women's", "womens": "Women's"}
CATCH_ALLS = _words("general misc miscellaneous other others uncategorised uncategorized unknown")
UNCOUNTED = _words("""
    art audio bedding beef bread butter candy carpet cement cereal cheese clothing coffee concrete conduit cookware
    decking decor edging equipment fabric fencing fish flooring food footwear fruit furniture glass glue gps grout
    hardware hardwood insulation jewellery jewelry kajal lighting luggage lumber mac makeup memory milk molding moulding
    mulch music netting nintendo oil paint paneling paper pasta playstation plywood pork psp rice roofing sand seating
    sheathing sheeting shelving siding software soil storage tape tile tubing underwear vinyl wallpaper water wii wire
    wood xbox
""")
_IRREGULAR = {"knife": "knives", "mouse": "mice", "scarf": "scarves", "shelf": "shelves", "lens": "lenses"}
_IRREGULAR |= {"leaf": "leaves", "potato": "potatoes", "tomato": "tomatoes"}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()} | {one: one for one in _IRREGULAR}
_ENTITY = re.compile(r"&#?\w+;")
_ABBREVIATION = re.compile(r"(?!(?:dr|mrs?|st)$)([b-df-hj-np-tv-xz]{2,4}?)(s?)")
_HISSING = ("ch", "sh", "ss", "x")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """What the singular and the plural of a word in lower case have in common."""
    if word in _SINGULARS:
        return _SINGULARS[word]
    if word.endswith("s") and len(word) > 2 and not word.endswith(("ss", "us", "is")):
        word = word[:-1].rstrip("'’")
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith("e") and word[:-1].endswith(_HISSING) else word


def plural(name: str) -> str:
    """The name with its last word in the plural, if that word has one."""
    word = name.rpartition(" ")[2].rpartition("-")[2]
    lower = word.lower()
    if lower in _IRREGULAR:
        return name[: 1 - len(word)] + _IRREGULAR[lower][1:]
    if lower in UNCOUNTED or lower.endswith("wear") or not word.isalpha() or not (word[1:].islower() or word.isupper()):
        return name
    if lower.endswith(_HISSING):
        return name + "es"
    if lower.endswith("y") and not lower.endswith(("ay", "ey", "oy", "uy")):
        return name[:-1] + "ies"
    return name if lower.endswith("s") else name + "s"


def is_plural(word: str) -> bool:
    return word.isalpha() and (word.endswith("s") or word in _SINGULARS) and stem(word) != word


def possessive(name: str) -> str:
    """Makes "Men's Shirts" of "Men Shirts"."""
    first, _, rest = name.partition(" ")
    return f"{POSSESSIVES.get(first.lower(), first)} {rest}" if rest[:1].isalpha() else name


def plain(text: str) -> str:
    """Without HTML entities and trademark signs."""
    if text.isascii() and "&" not in text:
        return text
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text).replace("®", "").replace("™", "")


def tidy(text: str) -> str:
    """Single spaces, no echo at the end ("tv mounts tv"), and capitals for all but small words that have none."""
    words = plain(text).split() or text.split()
    while len(words) > 1 and _echoes(" ".join(words).lower().split()):
        words.pop()
    words = [_capitalised(word) if word.islower() and word not in SMALL_WORDS else word for word in words]
    if words and words[0] in SMALL_WORDS:
        words[0] = words[0].capitalize()
    return " ".join(words)


def _capitalised(word: str) -> str:
    """A short word without vowels is an abbreviation: "LCD", "DVDs"."""
    found = _ABBREVIATION.fullmatch(word)
    if not found or stem(word) in UNITS:
        return word.capitalize()
    return word.upper() if word in UNCOUNTED else found[1].upper() + found[2]


def _echoes(words: list[str]) -> bool:
    """True of "fans fans", but not of "duran duran" or "side by side"."""
    *earlier, before, last = words
    if not last.isalpha() or before in SMALL_WORDS:
        return False
    return (last == before and last.endswith("s")) or any(
        word[0] == last[0] and _inflects(word, last) for word in earlier
    )


def _inflects(word: str, other: str) -> bool:
    """True of "mount" and "mounts", and of "robot" and "robotics"."""
    return stem(word) == stem(other) or (len(word) > 4 and other.startswith(word) and len(other) <= len(word) + 3)


def trimmed(words: list[str]) -> list[str]:
    """Without the small words that would be left hanging at either end."""
    telling = [place for place, word in enumerate(words) if word not in SMALL_WORDS and word != "all"]
    return words[telling[0] : telling[-1] + 1] if telling else []


def listed(names: Sequence[str]) -> str:
    """As many of the names as fit, as a shop would list them: "Faucets, Sinks & Toilets"."""
    shown = [names[0]]
    for name in names[1:]:
        fits = len(shown) < 3 and len(", ".join([*shown, name])) <= LONGEST_LIST
        if fits and not any(implies(name, earlier) or implies(earlier, name) for earlier in shown):
            shown.append(name)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} & {shown[-1]}"


def implies(name: str, other: str) -> bool:
    """Whether a name says all that the other does, as "Formal Shoes" does for "Shoes", but not "Boots & Shoes"."""
    key, other_key = name_key(name), name_key(other)
    return key == other_key or (key.endswith(f" {other_key}") and not re.search("[,&]", name))


def and_more(name: str) -> str:
    return name if name.endswith(" & More") else f"{name.replace(' & ', ', ')} & More"


def is_rest(name: str) -> bool:
    return name.startswith(("More ", "Other "))


def more(name: str) -> str:
    """For what is left of a category once its subcategories have taken their share."""
    if name in ("", ROOT_NAME) or re.search("^(Other|Shop by) |:", name):
        return "More Products"
    if is_rest(name):
        return "Other Products" if name.startswith("More in ") else f"Other {name.removeprefix('More ')}"
    return f"More {name}" if plural(name) == name and not re.search("[,&]", name) else f"More in {name}"


@lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    """Equal for names that a shopper would take for the same."""
    return " ".join(
        stem(word) for word in name.casefold().replace("-", "").replace("/", " ").split() if word not in ("&", "and")
    )
