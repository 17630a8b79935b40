"""Remarks on a tree's categories."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import CATEGORY, TREE
from taxonomy_app.actions.comments import add_comment, delete_comment
from taxonomy_app.api.base import ProjectAPIView, RevisionAPIView, paged_schema
from taxonomy_app.models import Comment
from taxonomy_app.reports.category import comments_on


class CommentSerializer(serializers.ModelSerializer):
    author = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Comment
        fields = ["id", "category", "author", "created", "text"]
        read_only_fields = ["category"]


class AllComments(ProjectAPIView):
    @paged_schema(CommentSerializer)
    def get(self, request: Request) -> Response:
        """The comments on all of a tree's categories, oldest first."""
        return self.paged(self.tree.comments.select_related("author").order_by("pk"), CommentSerializer)


class Comments(RevisionAPIView):
    @paged_schema(CommentSerializer)
    def get(self, request: Request, category: int) -> Response:
        """A category's comments, oldest first."""
        self.node(category)
        return self.paged(comments_on(self.tree, category), CommentSerializer)

    @extend_schema(request=CommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, category: int) -> Response:
        """Comment on a category."""
        comment = add_comment(self.revision, self.user, category, self.valid(CommentSerializer)["text"])
        return Response(CommentSerializer(comment).data, status.HTTP_201_CREATED)


class OneComment(ProjectAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, comment_id: int) -> Response:
        """Delete one of your own comments."""
        delete_comment(get_object_or_404(self.tree.comments, pk=comment_id), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path(TREE + "comments/", AllComments.as_view(), name="api-tree-comments"),
    path(CATEGORY + "comments/", Comments.as_view(), name="api-comments"),
    path(TREE + "comments/<int:comment_id>/", OneComment.as_view(), name="api-comment"),
]
