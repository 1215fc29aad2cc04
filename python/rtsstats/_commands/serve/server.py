"""An HTTP server on which an idle or slow client costs one descriptor, for a limited time.

The server of prometheus_client keeps a thread for each client, without a limit on their number or
their time. Here only its WSGI application is used, which chooses the format and the compression.
"""

import asyncio
import contextlib
import http.client
import io
import re
import socket
import threading
import time
from typing import NamedTuple

from prometheus_client import CollectorRegistry, make_wsgi_app

REQUEST_SECONDS = 10
RESPONSE_SECONDS = 60
MAX_REQUEST_BYTES = 65536
BAD_REQUEST = b"HTTP/1.0 400 Bad Request\r\nContent-Length: 0\r\n\r\n"


class _Request(NamedTuple):
    method: str
    url: str
    accept: str
    accept_encoding: str


async def _receive(client: socket.socket) -> _Request:
    """Raises ValueError or HTTPException for what is not a request."""
    head = b""
    while not re.search(rb"\n\r?\n", head):
        more = await asyncio.get_running_loop().sock_recv(client, MAX_REQUEST_BYTES - len(head))
        if not more:
            raise ValueError("the request is cut short or too long")
        head += more
    lines = io.BytesIO(head)
    method, url, _version = lines.readline().decode("latin-1").split()
    headers = http.client.parse_headers(lines)
    return _Request(method, url, headers.get("Accept", ""), headers.get("Accept-Encoding", ""))


class Server:
    """Listens once it is made, and answers on a thread of its own after `start`."""

    def __init__(
        self, address: str, port: int, registry: CollectorRegistry, max_clients: int
    ) -> None:
        family, *_, place = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM)[0]
        self._listener = socket.create_server(
            place, family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=address == "::"
        )
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self._application = make_wsgi_app(registry)
        self._max_clients = max_clients
        #: Each client's task, oldest first, and whether its request has arrived.
        self._clients: dict[asyncio.Task[None], bool] = {}
        self._scraping = asyncio.Lock()
        #: The last request that was answered, when that scrape began, and the response.
        self._last: tuple[_Request | None, float, bytes] = None, 0, b""

    def start(self) -> None:
        """Answer clients until the process ends."""
        threading.Thread(target=asyncio.run, args=[self._accept()], daemon=True).start()

    async def _accept(self) -> None:
        while True:
            try:
                client, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # The client has gone, or the whole system is short of descriptors.
                await asyncio.sleep(0.1)
                continue
            task = asyncio.create_task(self._answer(client))
            self._clients[task] = False
            task.add_done_callback(self._clients.pop)
            await asyncio.sleep(0)  # Let the task begin, since only then will it close its socket.
            if len(self._clients) > self._max_clients:
                await self._drop_one(newcomer=task)

    async def _drop_one(self, newcomer: asyncio.Task[None]) -> None:
        """Drop the oldest client that has asked for nothing, or else the oldest of all."""
        others = (task for task in self._clients if task is not newcomer)
        dropped = min(others, key=self._clients.__getitem__)
        dropped.cancel()
        await asyncio.wait([dropped])

    async def _answer(self, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError, asyncio.TimeoutError):
            try:
                request = await asyncio.wait_for(_receive(client), REQUEST_SECONDS)
            except (ValueError, http.client.HTTPException):
                response = BAD_REQUEST
            else:
                if task := asyncio.current_task():
                    self._clients[task] = True
                response = await self._response_to(request)
            sending = asyncio.get_running_loop().sock_sendall(client, response)
            await asyncio.wait_for(sending, RESPONSE_SECONDS)

    async def _response_to(self, request: _Request) -> bytes:
        """Clients that wait together share one scrape, which began after they all had asked."""
        asked_at = time.monotonic()
        async with self._scraping:
            answered, began_at, response = self._last
            if answered != request or began_at < asked_at:
                began_at = time.monotonic()
                response = await asyncio.to_thread(self._scrape, request)
                self._last = request, began_at, response
            return response

    def _scrape(self, request: _Request) -> bytes:
        head = []

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            head.append(f"HTTP/1.0 {status}")
            head.extend(f"{name}: {value}" for name, value in headers if name)

        path, _, query = request.url.partition("?")
        environment = {
            "REQUEST_METHOD": request.method,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "HTTP_ACCEPT": request.accept,
            "HTTP_ACCEPT_ENCODING": request.accept_encoding,
        }
        body = b"".join(self._application(environment, start_response))
        head += [f"Content-Length: {len(body)}", "", ""]
        return "\r\n".join(head).encode("latin-1") + body
