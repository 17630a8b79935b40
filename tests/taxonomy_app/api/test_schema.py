"""The OpenAPI schema is valid, and no request that schemathesis derives from it causes a server error."""

import os

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from taxonomy_app.actions.tokens import create_token
from taxonomy_app.reports.trees import tree_of

EXAMPLES = int(os.environ.get("API_EXAMPLES", 6))  # per operation, of valid and of invalid requests


@pytest.fixture
def application():
    """Kept on the test's connection, so that what a request changes can be rolled back."""
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


def test_the_schema_validates_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")


def test_generated_requests_get_documented_answers(application, shop_tree, owner, subtests):
    headers = {"Authorization": f"Bearer {create_token(owner, 'Generated requests')}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", application, headers=headers)
    project, category = shop_tree.project, int(tree_of(shop_tree.head).labels.ids[1])
    # Random ids would stop nearly every request at a 404, and random versions at a 409.
    real = {"project_id": project.pk, "tree_id": shop_tree.pk, "category": category, "number": 1, "base": 1}
    real |= {"job_id": project.jobs.last().pk, "upload_id": project.uploads.first().pk}

    def send(case):
        for part in case.path_parameters, case.body:
            if isinstance(part, dict):
                part.update({name: real[name] for name in part.keys() & real.keys()})
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        is_file = "content-disposition" in response.headers  # whose content the schema does not describe
        case.validate_response(response, checks=[not_a_server_error, *[response_schema_conformance] * (not is_file)])

    seeded = settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=HealthCheck,
    )
    for operation in (found.ok() for found in schema.get_all_operations()):
        for mode in schemathesis.GenerationMode:
            with subtests.test(f"{operation.label} {mode.value}"):
                seeded(given(operation.as_strategy(mode))(send))()


def test_every_operation_has_a_summary_and_every_list_is_paged(api_viewer):
    schema = api_viewer.get("/api/schema/").json()
    for path, operations in schema["paths"].items():
        for operation in operations.values():
            assert operation["summary"], path
            for answer in operation["responses"].values():
                assert answer.get("content", {}).get("application/json", {}).get("schema", {}).get("type") != "array"
