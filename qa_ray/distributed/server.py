"""Running the Serve graph in the foreground."""

import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.access import API_KEY, api_key, is_loopback
from qa_ray.distributed.cluster import ray_cluster
from qa_ray.errors import InputError, QaRayError
from qa_ray.summarize.pipeline import TASKS

APPLICATION = "qa-ray"


def serve_forever(
    settings: ModelSettings, host: str, port: int, address: str | None, say: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C."""
    if not is_loopback(host) and not api_key():
        raise InputError(f"Listening on {host} would let the network in. Set {API_KEY} to a secret first.")
    models = Models(settings)
    if address is None:
        _check_free(host, port)
        models.prepare(TASKS)  # here, where its progress shows
    say("Starting Ray")
    with suppress(KeyboardInterrupt), ray_cluster(address):
        from ray import serve

        from qa_ray.distributed.graph import build_graph

        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ray has put its own in place
        quiet = {"log_level": "WARNING", "enable_access_log": False}
        had_serve = bool(serve.status().proxies)  # whose host and port then stay as they are
        serve.start(http_options={"host": host, "port": port}, logging_config=quiet)
        try:
            serve.run(build_graph(settings), name=APPLICATION, logging_config=quiet)
            where = (
                "the cluster's Serve proxy" if had_serve else f"http://{f'[{host}]' if ':' in host else host}:{port}"
            )
            say(f"Serving on {where}. Ctrl-C stops it.")
            while True:
                signal.pause()
        except RuntimeError as error:
            raise QaRayError(f"The graph did not start: {str(error).strip().splitlines()[-1]}") from error
        finally:
            if address is None:
                serve.shutdown()  # type: ignore[no-untyped-call]
            else:
                serve.delete(APPLICATION)


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try --port.") from error
