"""How many runs a minute do one server and two finish?

Usage: .ci/cluster benchmark [--rounds N]
A run is one question on the sample handbook: plan, execute and review, three calls to a scripted model.
USERS ask at the same moment, and the time is until the last has their answer. With an instant model the
servers are limited by CPU, and with a slow one by their 30 runs at a time. Linux only: it reads /proc.
"""

import argparse
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import psycopg
from player import HANDBOOK, Player
from scripted import Request, ScriptedEndpoint
from team.cluster import Cluster, Process

from chapterverse import Options

USERS = 60
WARMING_USERS = 8
MODEL_SECONDS = (0, 10)
QUESTION = "How many unused days of leave may I carry over?"


def cpu_seconds(server: Process) -> float:
    fields = Path(f"/proc/{server.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def database_bytes(cluster: Cluster) -> int:
    with psycopg.connect(cluster.environment["DATABASE_URL"]) as database:
        [[size]] = database.execute("SELECT pg_database_size(current_database())").fetchall()
    return size


def measure(cluster: Cluster, servers: list[Process], runs: int) -> tuple[float, float, float]:
    """Runs a minute, and for one run the servers' CPU seconds and the bytes stored."""
    clients = [cluster.client(f"user{n}", servers[n % len(servers)]) for n in range(runs)]

    def ask(number: int) -> None:
        with clients[number] as client:
            result = client.ask(QUESTION, None, Options(approve=False))
            assert (result.status, result.usage.model_calls) == ("done", 3), result.stopped

    stored, cpu, started = database_bytes(cluster), sum(map(cpu_seconds, servers)), time.monotonic()
    with ThreadPoolExecutor(runs) as pool:
        list(pool.map(ask, range(runs)))
    seconds = time.monotonic() - started
    cpu = sum(map(cpu_seconds, servers)) - cpu
    return 60 * runs / seconds, cpu / runs, (database_bytes(cluster) - stored) / runs


def slow(seconds: float) -> object:
    def script(request: Request) -> object:
        time.sleep(seconds)
        return Player()(request)

    return script


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    measured = {(seconds, count): [] for seconds in MODEL_SECONDS for count in (1, 2)}
    with ScriptedEndpoint() as model, Cluster(HANDBOOK, model.url) as cluster:
        first = cluster.serve("first")
        for _ in range(rounds):  # in turns, so that other load on the machine falls on both alike
            servers = [first]
            for count in (1, 2):
                if count == 2:
                    servers.append(cluster.serve("second"))
                model.script = Player()
                measure(cluster, servers, WARMING_USERS)
                for seconds in MODEL_SECONDS:
                    model.script = slow(seconds)
                    measured[seconds, count].append(row := measure(cluster, servers, USERS))
                    load = f"load average {os.getloadavg()[0]:.1f}"
                    print(f"{seconds} s, {count} up: {row[0]:.0f} a minute; {load}", file=sys.stderr)
            servers[1].stop(signal.SIGTERM)

    print("| Model call | Servers | Runs a minute (range) | Against one | Server CPU a run | Stored a run |")
    print("| --- | --- | --- | --- | --- | --- |")
    for (seconds, count), rows in measured.items():
        rates, cpu, stored = zip(*rows, strict=True)
        ratio = median(rates) / median(row[0] for row in measured[seconds, 1])
        print(
            f"| {seconds} s | {count} | {median(rates):.0f} ({min(rates):.0f}–{max(rates):.0f}) "
            f"| {ratio:.2f} | {median(cpu):.2f} s | {median(stored) / 1000:.0f} kB |"
        )


if __name__ == "__main__":
    main()
