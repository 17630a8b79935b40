"""How numbers are shown, the same on every page."""

import json
from typing import Any

from django import template
from django.utils.html import format_html

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else f"{value:,.2f}"


@register.filter
def path_end(path: str, length: int) -> str:
    """A path of categories that is too long loses its start, since its end says the most."""
    separator = " › " if " › " in path else " > "
    steps = path.split(separator)
    endings = (separator.join(["…"] * (start > 0) + steps[start:]) for start in range(len(steps)))
    return next((ending for ending in endings if len(ending) <= length), steps[-1])


@register.simple_tag
def delta(change: float | None, kind: str = "percent", lower_is_better: bool = False) -> str:
    """A signed change, coloured by whether it is for the better. A share changes by points."""
    if change is None:
        return ""
    size = abs(change) * (100 if kind == "percent" else 1)
    if size < 0.0005:
        return format_html('<span class="delta">{}</span>', "±0" if size < 1e-9 else "≈0")
    if size < 0.005:
        digits = f"{size:.3f}"
    elif kind == "percent":
        digits = f"{size:.1f}" if size >= 0.1 else f"{size:.2f}"
    else:
        digits = number(size)
    tone = "good" if (change < 0) == bool(lower_is_better) else "bad"
    sign, unit = "+" if change > 0 else "−", " pts" if kind == "percent" else ""
    return format_html('<span class="delta delta-{}">{}{}{}</span>', tone, sign, digits, unit)


@register.inclusion_tag("parts/metric.html")
def metric(label: str, value: float | None, kind: str = "number", **details: Any) -> dict[str, Any]:
    """`details` are change, change_label, versus, versus_label, lower_is_better, help and note."""
    known = {name: detail for name, detail in details.items() if detail != ""}  # a missing variable arrives as ""
    shown = (percent if kind == "percent" else number)(None if isinstance(value, str) else value)
    return {"label": label, "value": shown, "kind": kind, "change": None, "versus": None} | known


@register.simple_tag
def meter(share: float | None) -> str:
    width = percent(min(max(share or 0, 0), 1))
    return format_html('<span class="meter" aria-hidden="true"><span style="width: {}"></span></span>', width)


class ArrayEncoder(json.JSONEncoder):
    def default(self, value: Any) -> Any:
        return value.tolist()


@register.inclusion_tag("parts/chart.html")
def chart(figure: dict[str, Any], description: str, height: int = 320) -> dict[str, Any]:
    # Browsers refuse NaN in JSON, and Plotly draws null as a gap.
    finite = json.loads(json.dumps(figure, cls=ArrayEncoder), parse_constant=lambda name: None)
    return {"figure": finite, "description": description, "height": height}


@register.inclusion_tag("parts/score_curve.html")
def score_curve(scores: list[list[float]]) -> dict[str, Any]:
    """A running job's scores as a line in a 100 by 100 box. It is redrawn at every poll, so it does without Plotly."""
    seconds, values = zip(*scores, strict=True)
    span, low, rise = seconds[-1] - seconds[0] or 1, min(values), max(values) - min(values) or 1
    points = [f"{(at - seconds[0]) / span * 100:.1f},{95 - (value - low) / rise * 90:.1f}" for at, value in scores]
    show = percent if max(values) <= 1 else number
    return {"points": " ".join(points), "first": show(values[0]), "best": show(values[-1]), "moved": len(scores) > 1}
