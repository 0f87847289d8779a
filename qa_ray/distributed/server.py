"""Running the Serve graph in the foreground."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.access import api_key, require_key
from qa_ray.distributed.cluster import ray_cluster
from qa_ray.errors import InputError, QaRayError
from qa_ray.summarize.pipeline import TASKS

APPLICATION = "qa-ray"
_QUIET = {"log_level": "WARNING", "enable_access_log": False}


@dataclass(frozen=True)
class Server:
    models: ModelSettings
    host: str
    port: int
    queue: int
    metrics_port: int | None
    address: str | None
    say: Callable[[str], None]

    def run(self) -> None:
        """Serve until Ctrl-C, and then finish the requests that are held."""
        require_key(self.host, api_key())
        models = Models(self.models)
        if self.address is None:
            _check_free(self.host, self.port, "--port")
            _check_free("127.0.0.1", self.metrics_port or 0, "--metrics-port")
            models.prepare(TASKS)  # here, where its progress shows
        elif self.metrics_port:
            raise InputError("A cluster has its own metrics port: `ray start --metrics-export-port`.")
        self.say("Starting Ray")
        with suppress(KeyboardInterrupt), ray_cluster(self.address, metrics_port=self.metrics_port):
            from ray import serve

            signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ray has put its own in place
            logging.getLogger("ray.serve").setLevel(logging.WARNING)
            serve.start(http_options={"host": self.host, "port": self.port}, logging_config=_QUIET)
            self._serve()

    def _serve(self) -> None:
        import ray
        from ray import serve

        from qa_ray.distributed.graph import DRAIN_SECONDS, build_graph, listening_on
        from qa_ray.distributed.nodes import check_nodes
        from qa_ray.distributed.quiet import last_line

        host, port = listening_on()  # not ours, if the cluster had Serve already
        require_key(host, api_key())
        if APPLICATION in serve.status().applications:
            raise InputError(f"This cluster already serves an application named {APPLICATION}. Stop that one first.")
        if self.address is not None:
            check_nodes([self.models.models] if self.models.models else [])
        try:
            ingress = serve.run(build_graph(self.models, self.queue), name=APPLICATION, logging_config=_QUIET)
            with suppress(KeyboardInterrupt):
                self.say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}. Ctrl-C stops it.")
                if self.address is None:
                    metrics_port = ray.nodes()[0]["MetricsExportPort"]  # type: ignore[no-untyped-call]
                    token = os.environ["RAY_AUTH_TOKEN_PATH"]
                    self.say(f"Metrics: http://127.0.0.1:{metrics_port}/metrics, with the bearer token in {token}")
                while True:
                    signal.pause()
            self.say("Finishing the requests that are held. Ctrl-C again stops at once.")
            with suppress(TimeoutError):
                ingress.drain.remote().result(timeout_s=DRAIN_SECONDS)
            if self.address is None:
                serve.delete(APPLICATION)  # which waits for the last responses to be sent
        except RuntimeError as error:
            raise QaRayError(f"The graph did not start: {last_line(error)}") from error
        finally:
            if self.address is not None:
                serve.delete(APPLICATION)


def _check_free(host: str, port: int, option: str) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try {option}.") from error
