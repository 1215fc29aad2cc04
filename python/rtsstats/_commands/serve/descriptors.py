"""Sharing the process's file descriptors between targets and clients."""

import os
import resource

MAX_CLIENTS = 1024
#: For the listening socket, for searching /proc, and for the target that is being opened.
SPARE = 24


class Descriptors:
    """Raises the limit as far as it may, and keeps a share of it for the clients."""

    def __init__(self) -> None:
        self.limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (self.limit, self.limit))
        self.max_clients = min(self.limit // 8, MAX_CLIENTS)

    def has_room_for_target(self) -> bool:
        """Whether the clients' share would stay whole. A new descriptor is the lowest free one."""
        try:
            lowest_free = os.open("/", os.O_PATH)
        except OSError:
            return False
        os.close(lowest_free)
        return lowest_free < self.limit - self.max_clients - SPARE
