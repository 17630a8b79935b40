"""Who is in a project, and how they get there."""

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from algorithms.errors import Refused
from taxonomy_app.models import Invitation, Membership, Project, Role


def invite(project: Project | None, author: User | None, role: Role) -> str:
    """The path of a link that admits one person."""
    _, secret = Invitation.issue(project=project, author=author, role=role)
    return reverse("join", args=[secret])


@transaction.atomic
def invite_first_owner() -> str | None:
    """The path of the link that creates the first account, while there is none. Earlier links stop working."""
    Invitation.objects.filter(project=None).delete()
    return None if User.objects.exists() else invite(None, None, Role.OWNER)


def withdraw(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Admit `user`, who may be new and not yet saved. A member never loses a role by it."""
    used, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not used:
        raise Refused("This link has just been used. Ask for a new one.")
    if user.pk is None:
        user.save()
    if invitation.project:
        membership, _ = invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        membership.role = max(membership.role, invitation.role)
        membership.save()


@transaction.atomic
def change_role(membership: Membership, role: Role) -> None:
    if role < Role.OWNER:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    membership.role = role


@transaction.atomic
def remove_member(membership: Membership) -> None:
    _step_down(membership)
    membership.delete()


def _step_down(membership: Membership) -> None:
    owners = membership.project.memberships.filter(role=Role.OWNER).order_by("pk").select_for_update()
    if list(owners) == [membership]:
        raise Refused("A project needs an owner. Make someone else an owner first.")
    membership.project.invitations.filter(author=membership.user).delete()  # or they could let themselves back in
