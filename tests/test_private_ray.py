"""The Ray that a command starts for itself."""

import subprocess
import sys

import psutil
from support import is_alive, wait_until

HANGS = """
import os, signal, sys
from qa_ray.distributed.cluster import ray_cluster

with ray_cluster(None):
    import ray

    print(worker := ray.get(ray.remote(lambda: os.getpid()).remote()), file=sys.__stdout__, flush=True)
    os.kill(worker, signal.SIGSTOP)
    sys.stdin.read()
"""


def test_a_worker_that_hangs_does_not_outlive_the_command():
    with subprocess.Popen([sys.executable, "-c", HANGS], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as command:
        worker = psutil.Process(int(command.stdout.readline()))
    assert command.returncode == 0
    wait_until(lambda: not is_alive(worker), 10)
