"""The frame around every page."""

from typing import Any, NamedTuple

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from taxonomy_app.models import Project

register = template.Library()
TREES = "Trees"
SECTIONS = {  # each with its pages, by the name of their route
    "Overview": {"project": "Overview"},
    "Data": {"uploads": "Files", "searches": "Searches", "importance": "Attributes", "updates": "Next quarter"},
    TREES: {
        "workbench": "Workbench",
        "coverage": "Coverage",
        "checks": "Checks",
        "history": "History",
        "export": "Export",
    },
    "Compare": {"compare": "Two trees", "evaluation": "Algorithms"},
    "Settings": {"project-settings": "Project", "team": "Team", "jobs": "Background jobs"},
}


class Link(NamedTuple):
    url: str
    label: str
    current: bool


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_block_tag
def capture(content: str) -> str:
    """With `as name`, lets a block's text be used twice."""
    return content


@register.simple_tag(takes_context=True)
def sections(context: Any) -> list[Link]:
    """The top bar. Trees leads to the open tree or else to the one last worked on, once there is any."""
    project, page = context["project"], _current_page(context)
    tree = context.get("tree") or project.trees.order_by("live", "-head_id").first()
    return [
        Link(_url(next(iter(pages)), project, tree), section, page in pages)
        for section, pages in SECTIONS.items()
        if tree or section != TREES
    ]


@register.simple_tag(takes_context=True)
def section_pages(context: Any) -> list[Link]:
    """The bar beneath it. A tree's pages stay on the older version that is open, but its history has them all."""
    page, version = _current_page(context), older_version(context)
    pages = next((pages for pages in SECTIONS.values() if page in pages), {})
    query = {"version": version} if version else {}
    return [
        Link(
            _url(name, context["project"], context.get("tree"), {} if name == "history" else query), label, name == page
        )
        for name, label in pages.items()
    ]


@register.simple_tag(takes_context=True)
def older_version(context: Any) -> str:
    """The number of the open version, unless it is the latest."""
    tree, version = context.get("tree"), context["request"].GET.get("version", "")
    return version if tree and version and version != str(tree.head.number) else ""


def _current_page(context: Any) -> str:
    return context["current_tab"].strip() or context["request"].resolver_match.url_name


def _url(page: str, project: Project, tree: Any, query: dict[str, str] | None = None) -> str:
    return reverse(page, args=[project.pk, tree.pk] if page in SECTIONS[TREES] else [project.pk], query=query)
