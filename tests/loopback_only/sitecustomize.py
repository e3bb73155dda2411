"""With this folder on PYTHONPATH, Python refuses to look up or reach any host but loopback."""

import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.bind") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        raise RuntimeError(f"an example in the docs may not reach {host!r}")


sys.addaudithook(refuse_other_hosts)
