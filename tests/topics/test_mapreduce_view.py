"""The MapReduce tab in the window."""

import socket

import pytest

from tests.support.builders import create_experiment


@pytest.fixture
def unused_address():
    """A loopback address whose port this test has bound but does not listen on."""
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{reserved_socket.getsockname()[1]}"


def test_unreachable_scheduler_is_reported_without_blocking_the_window(open_window, unused_address):
    driver = open_window(create_experiment("mapreduce")).wait_until_idle()
    driver.session.change_settings({"backend": "dask", "address": unused_address})
    assert driver.session.is_computing
    assert "No Dask scheduler answers" in driver.wait_until_idle().frame.findings_card.message.text()
    driver.session.undo()
    assert driver.snapshot.settings.backend == "threads"
