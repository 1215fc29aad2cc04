"""A running `rtsstats serve`, on loopback."""

import re
import subprocess
import urllib.request

from prometheus_client.parser import text_string_to_metric_families

from .host import RTSSTATS

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url):
    with _DIRECT.open(url, timeout=60) as response:
        return response.read().decode()


def samples_in(text):
    return [s for family in text_string_to_metric_families(text) for s in family.samples]


class Server:
    def __init__(self, spawn, *arguments):
        self.process = spawn(RTSSTATS, "serve", "--port=0", *arguments, stderr=subprocess.PIPE)
        self.url = re.search(r"http://127\.0\.0\.1:\d+/metrics", self.process.stderr.readline())[0]

    def text(self):
        return fetch(self.url)

    def values(self, pid):
        """The values of one process's series, by name."""
        return {s.name: s.value for s in samples_in(self.text()) if s.labels.get("pid") == str(pid)}
