"""Web servers that have started up and answered nothing yet. Forking one is quicker than starting one.

Run as a module, this prints the pid and port of a new server for each line that it reads.
"""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import waitress


class FreshServers:
    def __init__(self, install):
        command = [sys.executable, "-m", __name__]
        self.install, self.parent = install, install.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    @contextmanager
    def one(self):
        """Its process. Meanwhile the install's requests go to it."""
        print(file=self.parent.stdin, flush=True)
        usual_port = self.install.port
        pid, self.install.port = map(int, self.parent.stdout.readline().split())
        process = psutil.Process(pid)
        try:
            yield process
        finally:
            process.kill()
            self.install.port = usual_port


def main():
    from algorithms.warmup import warm_up
    from taxonomy_app.wsgi import application

    warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for _ in sys.stdin:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            if not os.fork():
                server = waitress.create_server(application, sockets=[listener])
                print(os.getpid(), server.effective_port, flush=True)
                server.run()


if __name__ == "__main__":
    main()
