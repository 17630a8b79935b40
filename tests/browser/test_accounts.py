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


def test_an_invited_colleague_signs_up_and_lands_in_the_project(page, project, check_accessibility):
    page.goto(f"/projects/{project.pk}/team/")
    page.get_by_label("Invite as").select_option("Viewer")
    page.get_by_role("button", name="Create a link").click()
    link = page.get_by_label("Send this link").input_value()
    check_accessibility()

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Username").fill("newcomer")
    for label in "Password", "Password again":
        page.get_by_label(label, exact=True).fill("a long passphrase")
    check_accessibility()
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url(project.get_absolute_url())


def test_the_api_reference_sends_requests_as_the_signed_in_user(page, project):
    page.goto("/api/")
    page.locator("#operations-tag-tokens").click()
    page.locator("#operations-tokens-post_tokens").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("/api/tokens/") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.status == 201
