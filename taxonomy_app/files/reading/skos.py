"""SKOS concept schemes, as records with a code, a parent and a name."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace
from rdflib.term import Node

from algorithms.errors import Refused
from taxonomy_app.files.reading.records import Record

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_LABELS = (SKOS.prefLabel, _XL.prefLabel / _XL.literalForm, RDFS.label)


def concepts(data: bytes, syntax: str) -> Iterator[Record]:
    graph = Graph()
    try:
        graph.parse(data=data, format=syntax, publicID="urn:scheme")
    except Exception as error:  # rdflib's parsers share no error class
        raise Refused(f"The RDF cannot be read: {str(error)[:200]}") from error
    linked = chain(graph.subjects(SKOS.broader), *graph.subject_objects(SKOS.narrower))
    nodes = dict.fromkeys([*graph.subjects(RDF.type, SKOS.Concept), *linked])
    for scheme in graph.subjects(RDF.type, SKOS.ConceptScheme):
        nodes.pop(scheme, None)
    if not nodes:
        raise Refused("The file has no SKOS concepts.")
    codes = _codes(graph, list(nodes))
    for node in nodes:
        parents = dict.fromkeys([*graph.objects(node, SKOS.broader), *graph.subjects(SKOS.narrower, node)])
        labels = [label for kind in _LABELS for label in sorted(graph.objects(node, kind), key=_foreignness)]
        for parent in [codes[parent] for parent in parents if parent in codes] or [""]:
            yield {"code": codes[node], "parent": parent, "name": str(labels[0]) if labels else ""}


def _codes(graph: Graph, nodes: list[Node]) -> dict[Node, str]:
    """Each concept's notation or the end of its address, unless those clash."""
    codes = {
        node: str(graph.value(node, SKOS.notation) or unquote(re.split(r"[#/:]", str(node).rstrip("/"))[-1]))
        for node in nodes
    }
    return codes if len(set(codes.values()) - {""}) == len(nodes) else {node: str(node) for node in nodes}


def _foreignness(label: Node) -> tuple[bool, str]:
    language = (label.language if isinstance(label, Literal) else None) or "en"
    return not language.startswith("en"), language
