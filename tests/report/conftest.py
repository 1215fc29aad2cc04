import html
import json
import re
from dataclasses import dataclass

import pytest

from rtsstats._commands.main import run as command


@dataclass
class Outcome:
    status: int
    messages: str
    page: str | None
    findings: list[dict]

    def all(self, pattern):
        return [html.unescape(each) for each in re.findall(pattern, self.page)]

    @property
    def ids(self):
        return [finding["id"] for finding in self.findings]

    @property
    def headlines(self):
        return self.all("<b>(.*?)</b>")

    @property
    def charts(self):
        return self.all("<h2>(.*?)</h2>")

    def row(self, name):
        return re.search(f"<td>{name}</td><td>(.*?)</td><td>(.*?)</td>", self.page).groups()


@pytest.fixture
def report(tmp_path, capsys):
    """report(text, *options) saves a recording and makes its page."""

    def run(text, *options, name="recording"):
        source, out = tmp_path / name, tmp_path / "out.html"
        source.write_bytes(text.encode())
        status = command("report", [str(source), "-o", str(out), "--format=json", *options])
        printed = capsys.readouterr()
        findings = json.loads(printed.out)["findings"] if status == 0 else []
        return Outcome(status, printed.err, out.read_text() if out.exists() else None, findings)

    return run
