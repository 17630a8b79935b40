"""The categories as a graph: SKOS for vocabulary tools, GraphML for graph tools."""

from typing import IO
from urllib.parse import quote
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from algorithms.tree import ROOT
from taxonomy_app.files.writing.export import Export, xml_text

_NAMESPACES = {
    "xmlns:rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xmlns:skos": "http://www.w3.org/2004/02/skos/core#",
}
_SCHEME = "urn:taxonomist:scheme"


def write_skos(file: IO[bytes], export: Export) -> None:
    """Not through rdflib, which would lose the order of siblings."""
    tree = export.tree
    addresses = [f"urn:taxonomist:category:{quote(code, safe='')}" for code in export.codes]
    document = Element("rdf:RDF", _NAMESPACES)
    scheme = SubElement(document, "skos:ConceptScheme", {"rdf:about": _SCHEME})
    SubElement(scheme, "skos:hasTopConcept", {"rdf:resource": addresses[ROOT]})
    for category, parent in enumerate(tree.parent.tolist()):
        concept = SubElement(document, "skos:Concept", {"rdf:about": addresses[category]})
        SubElement(concept, "skos:prefLabel").text = xml_text(tree.labels.names[category])
        SubElement(concept, "skos:notation").text = xml_text(export.codes[category])
        SubElement(concept, "skos:inScheme", {"rdf:resource": _SCHEME})
        if category != ROOT:
            SubElement(concept, "skos:broader", {"rdf:resource": addresses[parent]})
        for child in tree.children[category]:
            SubElement(concept, "skos:narrower", {"rdf:resource": addresses[child]})
    indent(document)
    ElementTree(document).write(file, "utf-8", xml_declaration=True)


def write_graphml(file: IO[bytes], export: Export) -> None:
    import networkx  # slow to import

    tree, coverage, codes = export.tree, export.coverage, list(map(xml_text, export.codes))
    demand = np.bincount(coverage.category, coverage.earned, len(tree))
    graph = networkx.DiGraph()
    for category, code in enumerate(codes):
        graph.add_node(
            code,
            label=xml_text(tree.labels.names[category]),
            depth=int(tree.depth[category]),
            products=int(tree.sizes[category]),
            demand_covered=float(demand[category]),
        )
        if category != ROOT:
            graph.add_edge(codes[tree.parent[category]], code)
    networkx.write_graphml_xml(graph, file, named_key_ids=True)
