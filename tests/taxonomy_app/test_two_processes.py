from contextlib import ExitStack, closing
from http.client import HTTPConnection

import requests
from django.urls import reverse

from taxonomy_app.actions.tokens import create_token
from tests.processes import serving


def test_a_server_behind_a_tls_proxy_shows_changes_made_in_another_process(process_env, shop_tree, owner, api_owner):
    ids = [shop_tree.project_id, shop_tree.pk]
    metrics = reverse("api-metrics", args=ids)
    lines = api_owner.get(reverse("api-coverage-lines", args=ids), {"status": "covered"}).json()["results"]
    changes = [
        ("post", reverse("api-edit-delete", args=ids), {"base": 1, "category": lines[0]["category"]["id"]}),
        ("patch", reverse("api-project", args=ids[:1]), {"yardstick": {"threshold": 0.3}}),
        ("post", reverse("api-undo", args=ids), {"base": 2}),
    ]
    proxy = requests.Session()
    proxy.trust_env = False
    proxy.headers.update(
        {"Host": "taxonomy.example", "Authorization": f"Bearer {create_token(owner, 'Other process')}"}
    )

    with serving(process_env | {"TAXONOMIST_URL": "https://taxonomy.example"}) as server:

        def ask(scheme):
            return proxy.get(server.url + metrics, headers={"X-Forwarded-Proto": scheme}, allow_redirects=False)

        assert ask("http").headers["Location"] == "https://taxonomy.example" + metrics
        for method, url, body in changes:
            before = ask("https").json()["metrics"]
            assert getattr(api_owner, method)(url, body).status_code == 200
            assert before != ask("https").json()["metrics"] == api_owner.get(metrics).json()["metrics"]


def test_the_open_connections_of_twenty_browsers_keep_nobody_out(process_env):
    with serving(process_env) as server, ExitStack() as kept_open:
        for _ in range(20 * 6):
            connection = kept_open.enter_context(
                closing(HTTPConnection(server.url.removeprefix("http://"), timeout=60))
            )
            connection.request("GET", "/health/")
            assert connection.getresponse().read() == b'{"status": "ok"}'
