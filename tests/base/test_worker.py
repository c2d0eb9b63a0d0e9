import threading
import time

from mlgui.base.cancellation import check_cancellation
from mlgui.base.worker import Worker

TIMEOUT_SECONDS = 10


def wait_for_result(worker: Worker):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (job := worker.poll()) is None:
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return job.get_result()


def test_worker_finishes_job_in_grace_period_then_runs_only_newest_job():
    worker = Worker(lambda: None, grace_period_seconds=60)
    unblocked = threading.Event()
    worker.submit(lambda: unblocked.wait() and "first")
    worker.submit(lambda: "superseded")
    worker.submit(lambda: "newest")
    unblocked.set()
    assert wait_for_result(worker) == "first"
    assert wait_for_result(worker) == "newest"
    assert not worker.busy


def test_worker_abandons_blocked_job_which_stops_at_next_cancellation_check():
    worker = Worker(lambda: None)
    unblocked = threading.Event()
    passed_check = threading.Event()

    def run_blocked_job():
        unblocked.wait()
        check_cancellation()
        passed_check.set()

    worker.submit(run_blocked_job)
    worker.submit(lambda: "next")
    assert wait_for_result(worker) == "next"
    unblocked.set()
    worker.join(TIMEOUT_SECONDS)
    assert not passed_check.is_set()
    assert worker.poll() is None
