"""A private PostgreSQL and Redis, and real `chapterverse serve` processes, on free loopback ports."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from chapterverse.settings import Settings
from chapterverse.team.remote import RemoteThreads
from chapterverse.team.users import add_user

LOOPBACK = "127.0.0.1"
PATIENCE = 180  # seconds
SERVE = [sys.executable, "-m", "chapterverse.main", "serve"]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def postgres_program(name):
    """Debian keeps them off the PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


@dataclass
class Process:
    popen: subprocess.Popen
    log: Path

    def says(self, pattern):
        def said():
            assert self.popen.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return wait_for(said)

    @property
    def url(self):
        return self.says(r"Serving (\S+)")[1]

    def stop(self, how=signal.SIGINT):
        self.popen.send_signal(how)
        try:
            return self.popen.wait(60)
        except subprocess.TimeoutExpired:
            return self.stop(signal.SIGKILL)


class Cluster(ExitStack):
    """Each server has its own home, and sends its name to the model as its key."""

    def __init__(self, docs, model_url):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="chapterverse-cluster-")))
        self.folder.chmod(0o711)  # PostgreSQL may run as another user
        self.users, self.tokens = self.folder / "users", {}
        self.environment = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ} | {
            "CHAPTERVERSE_DOCS": str(docs),
            "CHAPTERVERSE_USERS": str(self.users),
            "CHAPTERVERSE_EMBEDDINGS": "none",
            "CHAPTERVERSE_MODEL": "scripted",
            "OPENAI_BASE_URL": model_url,
        }
        self.token("operator")

    def __enter__(self):
        with ExitStack() as on_failure:
            on_failure.push(self)
            self.environment |= {"DATABASE_URL": self._start_postgres(), "REDIS_URL": self._start_redis()}
            on_failure.pop_all()
        return self

    def token(self, user):
        if user not in self.tokens:
            self.tokens[user] = add_user(self.users, user)
        return self.tokens[user]

    def client(self, user, server):
        return RemoteThreads(server.url, Settings({"CHAPTERVERSE_TOKEN": self.token(user)}, {}, Path()))

    def serve(self, name, **settings):
        """Returns at once. Asking for its `url` waits until it is ready."""
        own = {"CHAPTERVERSE_HOME": str(self.folder / name), "OPENAI_API_KEY": name, **settings}
        return self._start(name, [*SERVE, "--port", "0"], env=self.environment | own)

    def _start(self, name, command, **how):
        log = self.folder / f"{name}.log"
        with log.open("w") as file:
            popen = subprocess.Popen(command, stdout=file, stderr=file, cwd=self.folder, **how)
        process = Process(popen, log)
        self.callback(process.stop)
        return process

    def _start_postgres(self):
        port, password, home = free_port(), secrets.token_hex(16), self.folder / "postgres"
        home.mkdir(mode=0o700)
        (home / "password").write_text(password)
        owner = {}
        if os.geteuid() == 0:  # it refuses to run as root
            owner = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(home, "postgres")
            shutil.chown(home / "password", "postgres")
        creating = ["-U", "team", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale"]
        subprocess.run(
            [postgres_program("initdb"), "data", "--no-sync", *creating],
            check=True,
            stdout=subprocess.DEVNULL,
            cwd=home,
            **owner,
        )
        listening = ["-h", LOOPBACK, "-p", str(port), "-k", "", "-N", "200"]
        command = [postgres_program("postgres"), "-D", home / "data", *listening]
        self._start("postgres", command, **owner).says("ready to accept connections")
        return f"postgresql://team:{password}@{LOOPBACK}:{port}/postgres"

    def _start_redis(self):
        port, password = free_port(), secrets.token_hex(16)
        options = ["--bind", LOOPBACK, "--port", str(port), "--requirepass", password, "--save", ""]
        self._start("redis", ["redis-server", *options]).says("Ready to accept connections")
        return f"redis://:{password}@{LOOPBACK}:{port}"
