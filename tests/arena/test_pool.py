import _thread
import signal
import threading
from pathlib import Path

import pytest
from helpers import wait_until

from arena.runner.jobs import Job
from arena.runner.pool import open_pool, run_in_order

WAITS = """
import pathlib, time
pathlib.Path("began").touch()
for _ in range(3000):
    if pathlib.Path("go").exists():
        break
    time.sleep(0.01)
pathlib.Path("ended").touch()
"""


@pytest.mark.fresh_workers
def test_a_run_that_is_left_early_neither_goes_on_nor_shares_a_worker_with_the_next(tmp_path, monkeypatch):
    """The workers meet in a job each, and one stays in it while the next run is played."""
    monkeypatch.chdir(tmp_path)
    meets = Job(exec, ("import os, time\nwhile not os.path.exists('began'): time.sleep(0.01)",))
    later = [Job(exec, (f"import time; time.sleep(0.05); open('later{each}', 'w')",)) for each in range(200)]
    with open_pool(2, None) as pool:
        first = pool.run([Job(exec, (WAITS,)), meets, *later])
        assert next(first)[0] == (1, None)
        first.close()
        assert run_in_order(pool, [Job(pow, (each, 2)) for each in range(20)]) == [each**2 for each in range(20)]
        assert not Path("ended").exists()
        Path("go").touch()
        wait_until(Path("ended").exists)
        assert run_in_order(pool, [Job(abs, (-each,)) for each in range(20)]) == list(range(20))
    assert not Path("later199").exists()


@pytest.mark.fresh_workers
def test_a_ctrl_c_that_wakes_no_thread_still_stops_a_running_job(tmp_path, monkeypatch):
    """`interrupt_main` only leaves Python a note, as does a signal that comes just before a wait."""

    def interrupt():
        wait_until(Path("began").exists)
        _thread.interrupt_main()

    monkeypatch.chdir(tmp_path)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt), open_pool(1, None) as pool:
            run_in_order(pool, [Job(exec, (WAITS,))])
    finally:
        signal.signal(signal.SIGINT, usual)
    assert not Path("ended").exists()
