"""Every address that can be read. The routes come from the URL configuration, so a new one needs no listing."""

import json
import re
from urllib.parse import urlencode

from taxonomy_app.files.writing.formats import FORMATS

ROUTES = """
import json
from tests.taxonomy_app.test_every_url import routes
print(json.dumps(list(routes())))
"""
PREFIXES = {"projects/<int:project_id>/": "P/", "trees/<int:tree_id>/": "T/"}
SOURCES = [f"source={source}" for source in ("search", "existing", "attribute")]
PAIR = "old={old}&new={new}"
MOVE = "category={leaf}&target={category}"
# The queries of the routes that need one, or that do other work with one.
QUERIES = {
    "P/searches/": ["", "q={word}", "status=merged"],
    "P/searches/match/": ["text={search}", "text={word}&find={product}"],
    "P/updates/report/": ["", "show=uncovered"],
    "P/T/review/destinations/": ["to={word}"],
    "P/T/": ["", "words={word}", "find={word}", "tab=searches", "tab=rerun", "category={category}&tab=rerun"]
    + [f"pane=uncovered&{query}" for query in (*SOURCES, "source=products", "search={search}")],
    "P/T/workbench/preview/<slug:verb>/": [MOVE],
    "P/T/workbench/dialog/<slug:verb>/": ["category={leaf}"],
    "P/T/coverage/": [*SOURCES, "status=uncovered&sort=category"],
    "P/T/coverage/products/": ["search={search}"],
    "P/T/coverage/products/csv/": ["search={search}"],
    "api/P/searches/products/": ["search={search}"],
    "api/P/attributes/values/": ["attribute={attribute}"],
    "api/P/T/uncovered/": SOURCES,
    "api/P/T/uncovered/steps/": ["search={search}"],
    "api/P/T/coverage/products/": ["search={search}&side=extra"],
    "api/P/compare/": [PAIR],
    "api/P/compare/changes/": [PAIR + "&show=products"],
    "api/P/compare/flows/": [PAIR],
}
EVERY_FORMAT = "P/T/export/<slug:key>/warnings/"


def addresses(install, facts):
    """Per short name, an address. Its parameters come from `facts`, or else are 1."""
    found = {}
    for route in json.loads(install.shell(ROUTES)):
        name = route
        for prefix, letter in PREFIXES.items():
            name = name.replace(prefix, letter)
        if name == EVERY_FORMAT:
            found |= {name.replace("<slug:key>", key): _filled(route, facts | {"key": key}) for key in FORMATS}
            continue
        for query in QUERIES.get(name, [""]):
            fields = dict(field.split("=") for field in query.split("&") if field)
            filled = urlencode({key: value.format(**facts) for key, value in fields.items()})
            found[f"{name}?{query}".rstrip("?") or "/"] = f"{_filled(route, facts)}?{filled}"
    return found


def _filled(route, facts):
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(facts.get(found[1], 1)), route)
