"""MapReduce on a real Dask scheduler and worker processes, all on loopback."""

import json
import subprocess
import sys

import psutil
import pytest
from distributed import Client
from pytest import approx

from mlgui.base.messages import InputError
from mlgui.runtime.run import Run
from mlgui.topics.mapreduce.dask_clients import close_clients
from tests.support.builders import compute_results, create_experiment

DISCARD_OUTPUT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOCAL_CLUSTER_PROGRAM = """
import json, psutil
from mlgui import cli
cli.main("run mapreduce --json --set backend=dask --set workers=2 --set iterations=5".split())
processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
hosts = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
print(json.dumps([[p.pid for p in processes], list(hosts)]))
"""


@pytest.fixture
def external_cluster(tmp_path):
    """Yield a scheduler's address, and the processes of the scheduler and its two workers."""
    dask = [sys.executable, "-m", "dask"]
    scheduler_file = str(tmp_path / "scheduler.json")
    common_arguments = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common_arguments += ["--scheduler-file", scheduler_file]
    worker = [*dask, "worker", "--no-nanny", "--nthreads", "1", *common_arguments]
    commands = ([*dask, "scheduler", "--port", "0", *common_arguments], worker, worker)
    processes = [subprocess.Popen(command, cwd=tmp_path, **DISCARD_OUTPUT) for command in commands]
    try:
        with Client(scheduler_file=scheduler_file, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes
    finally:
        close_clients()
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_cluster_survives_one_lost_worker_and_reports_loss_of_all(external_cluster):
    address, (scheduler, first_worker, second_worker) = external_cluster
    run = Run(create_experiment("mapreduce", "ames", backend="dask", address=address, iterations=0)).advance()
    steps = run.scene.iterate_states(run.problem, run.settings, run.get_result().final_state)
    for step_count in range(1, 13):
        state = next(steps)
        if step_count == 5:
            first_worker.kill()
    expected = compute_results("descent", "ames", iterations=12)
    assert [*state.iterate.theta, state.iterate.cost] == approx(
        [*expected["theta_scaled"], expected["cost"]], rel=1e-9
    )

    second_worker.kill()
    with pytest.raises(InputError, match="no workers"):
        list(steps)
    scheduler.kill()
    with pytest.raises(InputError, match="scheduler"):
        Run(run.experiment.with_settings({"alpha": 0.2}), run).advance()


@pytest.mark.slow
def test_local_cluster_listens_on_loopback_only_and_leaves_no_process():
    completed = subprocess.run(
        [sys.executable, "-c", LOCAL_CLUSTER_PROGRAM], capture_output=True, text=True, timeout=120
    )
    assert (completed.returncode, completed.stderr) == (0, "")
    outcome, (pids, hosts) = map(json.loads, completed.stdout.splitlines())
    assert outcome["results"]["theta"] == approx(
        compute_results("descent", "line", size=400, iterations=5)["theta"], rel=1e-9
    )
    assert len(pids) >= 3 and hosts == ["127.0.0.1"]
    remaining = [process for process in psutil.process_iter() if process.pid in pids]
    assert [p for p in psutil.wait_procs(remaining, timeout=5)[1] if p.status() != psutil.STATUS_ZOMBIE] == []


def test_invalid_address_and_missing_dask_raise_input_error(monkeypatch):
    with pytest.raises(InputError, match="not an address"):
        compute_results("mapreduce", backend="dask", address="lab 5")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"):
        compute_results("mapreduce", backend="dask")
