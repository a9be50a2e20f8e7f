import threading
from concurrent.futures import ThreadPoolExecutor

from player import Player

from chapterverse import Options
from chapterverse.settings import Settings
from chapterverse.threads.local import Threads
from chapterverse.threads.updates import Stored

QUESTIONS = ["How long is parental leave?", "When are backups made?", "What may a hotel cost?"]


def test_several_threads_run_at_once_and_each_watcher_sees_only_its_own(endpoint, docs):
    together = threading.Barrier(len(QUESTIONS), timeout=30)

    def meet(request):
        together.wait()

    endpoint.script = Player(execute=meet)
    seen = {question: [] for question in QUESTIONS}
    with Threads(Settings.load()) as threads, ThreadPoolExecutor(len(QUESTIONS)) as pool:

        def run(question):
            paused = threads.ask(question, docs, Options(), watch=seen[question].append)
            return threads.resume(paused.thread, True, watch=seen[question].append)

        results = list(pool.map(run, QUESTIONS))
    assert [(each.status, each.question) for each in results] == [("done", asked) for asked in QUESTIONS]
    for result in results:
        assert {each.thread for each in seen[result.question] if isinstance(each, Stored)} == {result.thread}
        assert result.usage.model_calls == 3
