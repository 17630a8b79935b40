from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from algorithms.errors import Refused
from taxonomy_app.access import PROJECT, public_link
from taxonomy_app.actions.team import change_role, invite, remove_member, withdraw
from taxonomy_app.models import Invitation, Project, Role
from taxonomy_app.views.base import Request, project_view


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.EDITOR)


def _chosen_role(request: Request) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a role: viewer, editor or owner.")
    return Role(form.cleaned_data["role"])


@project_view(write=Role.OWNER)
@never_cache
def team(request: Request, project: Project) -> HttpResponse:
    """Lists the team. A POST also makes an invitation link, which only this response shows."""
    invited = request.method == "POST"
    context = {
        "link": public_link(request, invite(project, request.user, _chosen_role(request))) if invited else None,
        "is_local": not settings.PUBLIC_URL and request.get_host().startswith(("127.", "localhost", "[::1]")),
        "members": project.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": project.invitations.filter(Invitation.unexpired()).select_related("author").order_by("-pk"),
        "form": RoleForm(),
        "roles": Role.choices,
    }
    return render(request, "team/team.html", context)


@project_view(write=Role.OWNER)
@require_POST
def set_role(request: Request, project: Project, member_id: int) -> HttpResponse:
    member = get_object_or_404(project.memberships, pk=member_id)
    change_role(member, _chosen_role(request))
    messages.success(request, f"{member.user} now has the {member.get_role_display().lower()} role.")
    return redirect("team", project.pk)


@project_view(write=Role.OWNER)
@require_POST
def remove(request: Request, project: Project, member_id: int) -> HttpResponse:
    member = get_object_or_404(project.memberships, pk=member_id)
    remove_member(member)
    messages.success(request, f"{member.user} is no longer on the team.")
    return redirect("/") if member.user == request.user else redirect("team", project.pk)


@project_view(write=Role.OWNER)
@require_POST
def withdraw_invitation(request: Request, project: Project, invitation_id: int) -> HttpResponse:
    withdraw(get_object_or_404(project.invitations, pk=invitation_id))
    messages.success(request, "That link no longer works.")
    return redirect("team", project.pk)


urlpatterns = [
    path(PROJECT + "team/", team, name="team"),
    path(PROJECT + "team/<int:member_id>/role/", set_role, name="member-role"),
    path(PROJECT + "team/<int:member_id>/remove/", remove, name="member-remove"),
    path(PROJECT + "invitations/<int:invitation_id>/withdraw/", withdraw_invitation, name="invitation-withdraw"),
]
