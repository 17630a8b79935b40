"""A throwaway PostgreSQL. `python -m tests.postgres COMMAND...` runs a command with TEST_DATABASE_URL set to one."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        sys.exit("This needs PostgreSQL's server programs. Install them, and put initdb on the PATH.")
    return Path(found).parent


@contextmanager
def postgres():
    """Yields its URL. It listens only on a socket in its own folder."""
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def run(program, *arguments):
        command = [programs() / program, "--pgdata", folder, *arguments]
        subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

    with TemporaryDirectory(prefix="postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=taxonomist", "--auth=trust", "--encoding=UTF8", "--no-sync")
        run("pg_ctl", "start", f"--log={folder}/log", f"--options=-k {folder} -c listen_addresses=''")
        try:
            yield f"postgres://taxonomist@/{folder}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


if __name__ == "__main__":
    with postgres() as url:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": url}))
