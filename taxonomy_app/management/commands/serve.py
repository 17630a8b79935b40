import signal
import webbrowser
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.servers.basehttp import get_internal_wsgi_application
from waitress import create_server

from algorithms.warmup import warm_up
from taxonomy_app.actions.team import invite_first_owner
from taxonomy_app.jobs.supervisor import Supervisor

LARGEST_REQUEST = 16 * 2**30  # an archive of a project with millions of products


class Command(BaseCommand):
    help = "Start Taxonomist: set up the database, run the web server and a job worker, and open the browser."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-browser", action="store_true")

    def handle(self, *args: Any, host: str, port: int, no_browser: bool, **options: Any) -> None:
        server = _listen(host, port)
        call_command("migrate", verbosity=0, interactive=False)
        address = _address(host, getattr(server, "effective_port", port))
        first_link = invite_first_owner()
        self.stdout.write(f"Taxonomist is at {address}/ with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        address = settings.PUBLIC_URL or address
        if first_link:
            self.stdout.write(f"Create your account with this one-time link:\n\n    {address}{first_link}\n")
        self.stdout.flush()
        if not no_browser:
            Thread(target=webbrowser.open, args=[address + (first_link or "/")], daemon=True).start()
        signal.signal(signal.SIGTERM, _interrupt_once)
        with Supervisor(on_warm=warm_up):  # edits run in this process, so it loads the loops too
            server.run()


def _interrupt_once(*cause: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # make passes on the one that its whole group gets
    raise KeyboardInterrupt


def _listen(host: str, port: int) -> Any:
    try:
        return create_server(
            get_internal_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            connection_limit=1000,  # a browser keeps six open, so the default of 100 stalls a team of 17
            asyncore_use_poll=True,
            max_request_body_size=LARGEST_REQUEST,
            clear_untrusted_proxy_headers=not settings.BEHIND_TLS_PROXY,
        )
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host.") from error


def _address(host: str, port: int) -> str:
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"
