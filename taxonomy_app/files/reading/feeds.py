"""XML that lists records: RSS and Atom product feeds, and Matomo's reports."""

from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from algorithms.errors import Refused
from taxonomy_app.files.reading.limits import check_nesting
from taxonomy_app.files.reading.records import Record

_ITEMS = ("item", "entry", "product", "offer", "row", "record")


def feed_items(data: bytes) -> Iterator[Record]:
    """Without their namespaces."""
    depth, item_depth, found = 0, 0, False
    try:
        for event, element in iterparse(BytesIO(data), ("start", "end")):
            if event == "start":
                depth += 1
                check_nesting(depth)
                item_depth = item_depth or depth * (_tag(element) in _ITEMS)
                continue
            if depth == item_depth:
                yield element.attrib | _fields(element)
                element.clear()
                item_depth, found = 0, True
            depth -= 1
    except (ParseError, LookupError) as error:
        raise Refused(f"The XML cannot be read: {error}.") from error
    except DefusedXmlException as error:
        raise Refused("The XML declares entities of its own, which are not read. Export it without them.") from error
    if not found:
        raise Refused(f"The XML is not SKOS, and has none of the elements {', '.join(_ITEMS)}. Export it as CSV.")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _fields(element: Element) -> Record:
    fields = defaultdict(list)
    for child in element:
        fields[_tag(child)].append(_fields(child) if len(child) else (child.text or "").strip())
    return fields
