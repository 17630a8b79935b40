"""Signing in, joining by a link, and one's own password and tokens."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from taxonomy_app.actions.team import accept
from taxonomy_app.actions.tokens import create_token, revoke_token
from taxonomy_app.models import Invitation
from taxonomy_app.views.base import Request
from taxonomy_app.views.feedback import error_page

PASSWORD_RULE = "At least 8 characters, and not a common password."


class SignUpForm(UserCreationForm):
    def __init__(self, data: object = None) -> None:
        super().__init__(data)
        self.fields["username"].help_text = "No spaces. An email address will do."
        self.fields["password1"].help_text = PASSWORD_RULE
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class NewPasswordForm(PasswordChangeForm):
    def __init__(self, user: User, data: object = None) -> None:
        super().__init__(user, data)
        del self.fields["old_password"].widget.attrs["autofocus"]
        self.fields["new_password1"].help_text = PASSWORD_RULE
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "New password again", ""


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"has_accounts": lambda: User.objects.exists()}


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.matching(secret).filter(Invitation.unexpired()).first()
    if invitation is None:
        reason = "It was used, withdrawn or has expired. Ask whoever sent it for a new one."
        return error_page(request, HTTPStatus.NOT_FOUND, "This link no longer works", reason)
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and isinstance(request.user, User):
        accept(invitation, request.user)
    elif form.is_valid():
        user = form.save(commit=False)
        accept(invitation, user)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    else:
        return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
    return redirect(invitation.project or "/")


@never_cache
def account(request: Request) -> HttpResponse:
    password_form = NewPasswordForm(request.user, request.POST if "old_password" in request.POST else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("account")
    token_form, secret = TokenForm(request.POST if "name" in request.POST else None), None
    if token_form.is_valid():
        token_form, secret = TokenForm(), create_token(request.user, token_form.cleaned_data["name"])
    tokens = request.user.api_tokens.order_by("-pk")
    context = {"password_form": password_form, "token_form": token_form, "secret": secret, "tokens": tokens}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke(request: Request, token_id: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.api_tokens, pk=token_id))
    messages.success(request, "The token is revoked.")
    return redirect("account")


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:secret>/", join, name="join"),
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke, name="token-revoke"),
]
