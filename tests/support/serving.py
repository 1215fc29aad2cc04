"""A running `rtsstats serve`, on loopback."""

import json
import re
import subprocess
import urllib.parse
import urllib.request

from prometheus_client.parser import text_string_to_metric_families

from .host import ROOT, RTSSTATS, tool
from .processes import wait_until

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


class Prometheus:
    """A real one that scrapes a Server each second, with the configuration of the manual."""

    def __init__(self, spawn, server, folder):
        examples = ROOT / "docs/examples"
        configuration = (examples / "prometheus.yml").read_text().replace("15s", "1s")
        configuration = configuration.replace(
            "127.0.0.1:9747", urllib.parse.urlparse(server.url).netloc
        )
        (folder / "prometheus.yml").write_text(
            configuration.replace("alerts.yml", f"{examples}/alerts.yml")
        )
        options = [
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:0",
        ]
        with open(folder / "log", "w") as log:
            spawn(tool("prometheus"), *options, cwd=folder, stderr=log)
        # It logs these two lines in either order.
        logged = (folder / "log").read_text
        wait_until(lambda: "ready to receive" in logged())
        self.address = wait_until(
            lambda: re.search(r"Listening on.* address=(\S+:\d+)\s", logged())
        )[1]

    def query(self, expression):
        """The series that it gives now."""
        query = urllib.parse.urlencode({"query": expression})
        return json.loads(fetch(f"http://{self.address}/api/v1/query?{query}"))["data"]["result"]
