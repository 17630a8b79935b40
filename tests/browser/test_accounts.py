from playwright.sync_api import expect


def test_a_token_is_shown_once_and_can_be_revoked(page, owner, check_accessibility):
    page.goto("/account/")
    page.get_by_label("What is it for?").fill("Nightly import")
    page.get_by_role("button", name="Create token").click()
    expect(page.get_by_label("Copy the token now")).not_to_be_empty()
    check_accessibility()

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token is revoked.")).to_be_visible()
    assert not owner.api_tokens.exists()
