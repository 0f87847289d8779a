"""A head with no CPUs and two one-CPU nodes, until Ctrl-C: qa-ray local python two_nodes.py FILE

FILE gets the cluster's address, and the process id of each working node.
"""

import json
import signal
import sys
from pathlib import Path

from ray.cluster_utils import Cluster

from qa_ray.files import staged

small = {"object_store_memory": 200_000_000, "dashboard_agent_listen_port": 0}
cluster = Cluster()
try:
    quick_to_notice = {"health_check_period_ms": 1000, "health_check_initial_delay_ms": 1000}
    cluster.add_node(num_cpus=0, include_dashboard=False, _system_config=quick_to_notice, **small)
    nodes = [cluster.add_node(num_cpus=1, **small) for _ in range(2)]
    with staged(Path(sys.argv[1])) as draft:
        pids = [node.all_processes["raylet"][0].process.pid for node in nodes]
        draft.write_text(json.dumps({"address": cluster.address, "nodes": pids}))
    signal.pause()
except KeyboardInterrupt:
    cluster.shutdown()
