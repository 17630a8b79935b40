import json
import re

from taxonomy_app.actions.tokens import create_token
from tests.processes import CHECKOUT
from tests.shop import catalog_csv, searches_csv


def test_the_example_in_the_docs_runs(live_server, worker_thread, owner, tmp_path, monkeypatch, capsys):
    (script,) = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "catalog.csv").write_text(catalog_csv())
    (tmp_path / "searches.csv").write_text(searches_csv())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TAXONOMIST_URL", live_server.url)
    monkeypatch.setenv("TAXONOMIST_TOKEN", create_token(owner, "Example"))
    monkeypatch.setenv("no_proxy", "*")

    exec(script, {})

    tree = json.loads((tmp_path / "tree.json").read_bytes())
    assert f"Demand covered: {tree['metrics']['coverage']:.1%}" in capsys.readouterr().out
    assert "Gift ideas" in [category["name"] for category in tree["categories"]]
