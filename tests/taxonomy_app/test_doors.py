"""What pages and API routes share: refusals, paging, settings, and numbers on the screen."""

import errno
import json
import subprocess
from dataclasses import asdict

import numpy as np
import pytest
from django.template import Context, Template
from django.templatetags.static import static
from django.urls import reverse

from algorithms.errors import Refused
from algorithms.settings import BuildSettings
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.errors import Stale
from taxonomy_app.templatetags.display import delta
from taxonomy_app.views.forms import settings_form
from tests.processes import TAXONOMIST, environment


@pytest.mark.parametrize(
    ("error", "htmx_status", "api_status", "code", "words"),
    [
        (Refused("Not that one."), 422, 400, "refused", "Not that one."),
        (Stale("Too late."), 409, 409, "stale", "Too late."),
        (OSError(errno.ENOSPC, "No space"), 507, 507, "insufficient_storage", "disk is full"),
    ],
)
def test_each_door_shows_why(project, as_owner, api_owner, monkeypatch, error, htmx_status, api_status, code, words):
    def refuse(**fields):
        raise error

    monkeypatch.setattr("taxonomy_app.models.Invitation.issue", refuse)
    page, form = reverse("team", args=[project.pk]), {"role": 1}
    assert words in as_owner.post(page, form, headers={"Referer": page}, follow=True).text

    fragment = as_owner.post(page, form, headers={"HX-Request": "true"})
    assert fragment.status_code == htmx_status
    assert words in json.loads(fragment["HX-Trigger"])["toasts"]["toasts"][0]["text"]

    answer = api_owner.post(reverse("api-invitations", args=[project.pk]), {"role": "viewer"})
    assert (answer.status_code, answer.json()["error"]["code"]) == (api_status, code)
    assert words in answer.json()["error"]["message"]


def test_every_api_error_has_one_shape(project, api_viewer, api_owner, client):
    invitations = reverse("api-invitations", args=[project.pk])
    responses = {
        "not_authenticated": client.get(invitations),
        "permission_denied": api_viewer.get(invitations),
        "not_found": api_owner.get("/api/nowhere/"),
        "method_not_allowed": api_owner.delete(invitations),
        "parse_error": api_owner.post(invitations, "{", content_type="application/json"),
        "invalid": api_owner.post(invitations, {"role": "king"}),
    }
    for code, response in responses.items():
        error = response.json()["error"]
        assert (error["code"], bool(error["message"])) == (code, True)
        assert list(error["fields"]) == (["role"] if code == "invalid" else [])


def test_following_next_gives_every_row_once(project, api_viewer):
    url, names = reverse("api-members", args=[project.pk]) + "?page_size=2", []
    while url:
        page = api_viewer.get(url).json()
        url, names = page["next"], names + [member["username"] for member in page["results"]]
    assert (page["count"], names) == (3, ["owner", "editor", "viewer"])


def test_a_settings_form_returns_what_it_showed():
    shown = BuildSettings(threshold=0.6, max_depth=0, subdivide=True, algorithm="ctcr")
    form = settings_form(BuildSettings)({name: value for name, value in asdict(shown).items() if value is not None})
    assert form.is_valid()
    assert form.settings() == shown


def test_a_settings_form_keeps_what_it_does_not_show():
    form = settings_form(BuildSettings, ["effort", "max_depth", "seed"])({"effort": "quick"})
    assert form.is_valid()
    base = BuildSettings(threshold=0.6, max_depth=3, seed=7)
    assert form.settings(base) == BuildSettings(threshold=0.6, effort="quick", max_depth=None, seed=7)


@pytest.mark.parametrize("bad", [{"threshold": 2}, {"threshold": "nan"}, {"algorithm": "magic"}, {"seed": 1.5}])
def test_the_form_and_the_serializer_refuse_the_same_settings(bad):
    serializer = settings_serializer(BuildSettings)(data=bad)
    assert not serializer.is_valid()
    assert set(serializer.errors) == set(settings_form(BuildSettings)(bad).errors) == set(bad)


def test_a_misspelt_setting_is_refused_by_name(project, api_editor):
    response = api_editor.post(reverse("api-trees", args=[project.pk]), {"settings": {"treshold": 0.5}})
    assert response.json()["error"]["fields"] == {"settings.treshold": ["There is no such field."]}


@pytest.mark.parametrize(
    ("arguments", "tone", "text"),
    [
        ((0.021,), "delta-good", "+2.1 pts"),
        ((-0.0004,), "delta-bad", "−0.04 pts"),
        ((-0.25, "number", True), "delta-good", "−0.25"),
        ((1e-4, "number", True), "delta", "≈0"),
        ((0.0,), "delta", "±0"),
    ],
)
def test_a_change_is_coloured_by_whether_it_helps(arguments, tone, text):
    assert delta(*arguments).endswith(f'{tone}">{text}</span>')


def test_a_chart_takes_arrays_and_cannot_close_its_script():
    figure = {"data": [{"x": np.array(["</script>"]), "y": np.array([np.nan])}]}
    html = Template('{% chart figure "Test" %}').render(Context({"figure": figure}))
    assert (html.count("</script>"), '"y": [null]' in html) == (1, True)


def test_only_the_needed_library_files_are_served(db, client):
    statuses = [client.head(static(name)).status_code for name in ("plotly.min.js", "widgetbundle.js")]
    assert statuses == [200, 404]


def test_health_needs_no_sign_in(db, client):
    assert client.get("/health/").json() == {"status": "ok"}


def test_the_deployment_check_is_clean_behind_a_tls_proxy():
    command = [*TAXONOMIST, "check", "--deploy", "--fail-level=WARNING"]
    env = environment(TAXONOMIST_URL="https://taxonomy.example")
    checked = subprocess.run(command, env=env, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
