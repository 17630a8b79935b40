import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from taxonomy_app.actions.team import invite, invite_first_owner
from taxonomy_app.models import ApiToken, Invitation, Role
from tests.conftest import PASSWORD

NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(client, password, username="owner"):
    return client.post(reverse("sign-in"), {"username": username, "password": password}).status_code


def test_the_first_link_creates_one_account(db, client):
    earlier, link = invite_first_owner(), invite_first_owner()
    assert client.get(earlier).status_code == 404
    assert client.post(link, NEWCOMER).url == "/"
    assert client.get(reverse("account")).status_code == 200
    assert client.post(link, NEWCOMER | {"username": "second"}).status_code == 404
    assert invite_first_owner() is None


def test_a_weak_password_does_not_use_up_the_link(db, client):
    link = invite_first_owner()
    assert "too common" in client.post(link, NEWCOMER | {"password1": "password", "password2": "password"}).text
    assert client.get(link).status_code == 200


def test_an_owners_link_admits_a_newcomer_in_its_role(project, as_owner, client):
    page = as_owner.post(reverse("team", args=[project.pk]), {"role": Role.VIEWER}).text
    client.post(re.search(r'value="http://testserver(/join/[^"]+)"', page)[1], NEWCOMER)
    assert project.memberships.get(user__username="newcomer").role == Role.VIEWER


@pytest.mark.parametrize(("name", "role"), [("outsider", Role.EDITOR), ("viewer", Role.EDITOR), ("owner", Role.OWNER)])
def test_a_link_raises_a_role_and_never_lowers_one(request, project, owner, name, role):
    request.getfixturevalue(f"as_{name}").post(invite(project, owner, Role.EDITOR))
    assert project.memberships.get(user__username=name).role == role


def test_an_old_link_no_longer_works(project, owner, client):
    link = invite(project, owner, Role.EDITOR)
    Invitation.objects.update(created=timezone.now() - timedelta(days=8))
    assert client.post(link, NEWCOMER).status_code == 404
    assert not User.objects.filter(username="newcomer").exists()


def test_the_links_of_a_removed_owner_go_with_them(project, editor, api_owner, as_editor):
    url = reverse("api-member", args=[project.pk, project.memberships.get(user=editor).pk])
    assert api_owner.patch(url, {"role": "owner"}).json()["role"] == "owner"
    link = invite(project, editor, Role.OWNER)
    assert api_owner.delete(url).status_code == 204
    assert as_editor.post(link).status_code == as_editor.get(reverse("team", args=[project.pk])).status_code == 404


def test_the_last_owner_stays(project, owner, api_owner):
    url = reverse("api-member", args=[project.pk, project.memberships.get(user=owner).pk])
    for response in api_owner.patch(url, {"role": "editor"}), api_owner.delete(url):
        assert "needs an owner" in response.json()["error"]["message"]


def test_an_editor_cannot_manage_the_team(project, editor, as_editor, api_editor):
    own = [project.pk, project.memberships.get(user=editor).pk]
    responses = [
        as_editor.post(reverse("team", args=[project.pk]), {"role": Role.OWNER}),
        as_editor.post(reverse("member-role", args=own), {"role": Role.OWNER}),
        api_editor.patch(reverse("api-member", args=own), {"role": "owner"}),
        api_editor.post(reverse("api-invitations", args=[project.pk]), {"role": "owner"}),
    ]
    assert {response.status_code for response in responses} == {403}


def test_five_failures_lock_out_that_name_only(owner, editor, client):
    assert [sign_in(client, "guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(client, PASSWORD) == 429
    assert sign_in(client, PASSWORD, "editor") == 302


def test_changing_the_password_signs_out_other_browsers(as_owner, client):
    sign_in(client, PASSWORD)
    new = "a longer passphrase"
    as_owner.post(reverse("account"), {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert [browser.get(reverse("account")).status_code for browser in (as_owner, client)] == [200, 302]


def test_a_password_is_reset_from_the_command_line(owner, client, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "a longer passphrase")
    call_command("changepassword", "owner")
    assert sign_in(client, "a longer passphrase") == 302


def test_a_token_is_not_stored_and_stops_working_when_revoked(api_owner, client):
    secret = api_owner.post(reverse("api-tokens"), {"name": "Nightly"}).json()["token"]
    assert secret not in str(list(ApiToken.objects.values()))
    headers = {"Authorization": f"Bearer {secret}"}
    listed = client.get(reverse("api-tokens"), headers=headers).json()["results"]
    api_owner.delete(reverse("api-token", args=[listed[-1]["id"]]))
    assert client.get(reverse("api-tokens"), headers=headers).status_code == 401


def test_nobody_revokes_anothers_token(api_owner, owner, api_editor, as_editor):
    token = owner.api_tokens.get()
    assert api_editor.delete(reverse("api-token", args=[token.pk])).status_code == 404
    assert as_editor.post(reverse("token-revoke", args=[token.pk])).status_code == 404
