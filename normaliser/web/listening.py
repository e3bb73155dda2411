"""From an address to a running server."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from normaliser.errors import GenepinError
from normaliser.web.app import create_app
from normaliser.web.guards import check_token
from normaliser.web.service import Service

SECONDS_TO_FINISH = 10
# Longer than clients keep an idle connection, so that none is closed just as a request is sent on it.
KEEP_ALIVE_SECONDS = 75


def listen(service: Service, host: str, port: int, token: str, on_ready: Callable[[str], object]) -> None:
    """Serve until interrupted. `on_ready` gets the URL once the models are loaded."""
    check_token(host, token)
    with closing(service), _bind(host, port) as listener:
        service.warm_up()
        config = uvicorn.Config(
            create_app(service, token),
            log_level="warning",
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
        )
        with suppress(KeyboardInterrupt):
            on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
            uvicorn.Server(config).run([listener])


def _bind(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        advice = "; choose another with --port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else ""
        raise GenepinError(f"cannot listen on {host}, port {port}: {cause}{advice}") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
