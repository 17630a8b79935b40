"""The frame around every page."""

from typing import Any

from django import template
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

register = template.Library()
PROJECT_TABS = {
    "project": "Overview",
    "uploads": "Files",
    "searches": "Searches",
    "importance": "Attributes",
    "compare": "Compare trees",
    "evaluation": "Algorithms",
    "updates": "Next quarter",
    "project-settings": "Settings",
    "team": "Team",
}
TREE_TABS = {
    "workbench": "Workbench",
    "coverage": "Coverage",
    "checks": "Checks",
    "history": "History",
    "export": "Export",
}


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_block_tag
def capture(content: str) -> str:
    """With `as name`, lets a block's text be used twice."""
    return content


@register.simple_tag(takes_context=True)
def tabs(context: Any, *ids: int) -> str:
    """A project's tabs or, given a tree's id as well, a tree's. The `tab` block or else the route picks the lit one."""
    current = context["current_tab"].strip() or context["request"].resolver_match.url_name
    links = []
    for name, label in (PROJECT_TABS if len(ids) == 1 else TREE_TABS).items():
        try:
            links.append((reverse(name, args=ids), label, name == current))
        except NoReverseMatch:
            continue
    return render_to_string("parts/tabs.html", {"links": links})
