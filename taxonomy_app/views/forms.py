"""Forms: their Bootstrap markup, and those that derive from a group of settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from algorithms.errors import Refused
from algorithms.settings import Settings
from taxonomy_app.declared import Declared, declared_settings

WIDGET_CLASSES = {
    "checkbox": "form-check-input",
    "checkboxselectmultiple": "choices",
    "radioselect": "choices",
    "select": "form-select",
    "selectmultiple": "form-select",
}


class BootstrapField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        own = self.field.widget.attrs.get("class", "")
        classes = [WIDGET_CLASSES.get(self.widget_type, "form-control"), own, "is-invalid" if self.errors else ""]
        return super().build_widget_attrs(attrs, widget) | {"class": " ".join(filter(None, classes))}


class PlainNumberInput(forms.NumberInput):
    def format_value(self, value: Any) -> str | None:
        shown = super().format_value(value)
        return shown and shown.removesuffix(".0")


class BootstrapRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = BootstrapField


class SettingsForm(forms.Form):
    group: type[Settings]

    def settings(self, base: Any = None) -> Any:
        """The valid form's settings. Those that it does not show, or that need a value and got none, are `base`'s."""
        values = {
            setting.name: self.cleaned_data[setting.name]
            for setting in declared_settings(self.group)
            if setting.name in self.fields and (setting.optional or self.cleaned_data[setting.name] is not None)
        }
        return replace(base or self.group(), **values)


def valid(form: forms.Form) -> dict[str, Any]:
    """The data of a form that has no page to show its errors on. The first error is raised as a refusal."""
    for name, errors in form.errors.items():
        raise Refused(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def settings_form(group: type[Settings], only: Sequence[str] | None = None) -> type[SettingsForm]:
    fields = {setting.name: _form_field(setting) for setting in declared_settings(group)}
    shown = {name: fields[name] for name in only or fields}
    return type(f"{group.__name__}Form", (SettingsForm,), {"group": group, **shown})


def _form_field(setting: Declared) -> forms.Field:
    about = setting.about
    common: dict[str, Any] = {
        "label": about.label,
        "help_text": about.help,
        "initial": setting.default,
        "required": False,
    }
    if about.choices is not None:
        choices = [("", "Automatic")] * setting.optional + list(about.choices.items())
        return forms.TypedChoiceField(choices=choices, empty_value=None, **common)
    if setting.kind is bool:
        return forms.BooleanField(**common)
    if setting.kind is str:
        return forms.CharField(**common)
    number = forms.IntegerField if setting.kind is int else forms.FloatField
    widget = PlainNumberInput({"placeholder": "Automatic"} if setting.optional else {})
    return number(min_value=about.low, max_value=about.high, widget=widget, **common)  # type: ignore[arg-type]
