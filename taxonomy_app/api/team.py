"""A project's members and invitations."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import PROJECT, public_link
from taxonomy_app.actions.team import change_role, invite, remove_member, withdraw
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.serializers import RoleField
from taxonomy_app.models import Invitation, Role


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    role = RoleField()


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    expires = serializers.DateTimeField(read_only=True)
    role = RoleField()


class InvitationLinkSerializer(serializers.Serializer):
    link = serializers.URLField(help_text="Admits one person. Shown only this once.")


class Members(ProjectAPIView):
    @paged_schema(MemberSerializer)
    def get(self, request: Request) -> Response:
        """The project's team."""
        return self.paged(self.project.memberships.select_related("user").order_by("pk"), MemberSerializer)


class OneMember(ProjectAPIView):
    write_role = Role.OWNER

    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def patch(self, request: Request, member_id: int) -> Response:
        """Change a member's role."""
        member = get_object_or_404(self.project.memberships, pk=member_id)
        change_role(member, self.valid(MemberSerializer)["role"])
        return Response(MemberSerializer(member).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, member_id: int) -> Response:
        """Take someone off the team."""
        remove_member(get_object_or_404(self.project.memberships, pk=member_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Invitations(ProjectAPIView):
    read_role = Role.OWNER

    @paged_schema(InvitationSerializer)
    def get(self, request: Request) -> Response:
        """The invitations that can still be used."""
        return self.paged(self.project.invitations.filter(Invitation.unexpired()).order_by("pk"), InvitationSerializer)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationLinkSerializer})
    def post(self, request: Request) -> Response:
        """Make a link that lets one person join."""
        link = invite(self.project, self.user, self.valid(InvitationSerializer)["role"])
        return Response({"link": public_link(request, link)}, status.HTTP_201_CREATED)


class OneInvitation(ProjectAPIView):
    read_role = Role.OWNER

    @extend_schema(responses={204: None})
    def delete(self, request: Request, invitation_id: int) -> Response:
        """Withdraw an invitation."""
        withdraw(get_object_or_404(self.project.invitations, pk=invitation_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path(PROJECT + "members/", Members.as_view(), name="api-members"),
    path(PROJECT + "members/<int:member_id>/", OneMember.as_view(), name="api-member"),
    path(PROJECT + "invitations/", Invitations.as_view(), name="api-invitations"),
    path(PROJECT + "invitations/<int:invitation_id>/", OneInvitation.as_view(), name="api-invitation"),
]
