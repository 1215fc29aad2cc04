import json

import pytest

from rtsstats._commands.migrate import main


@pytest.fixture
def migrate(tmp_path, capsys, monkeypatch):
    """migrate(files, *options) saves files, runs the tool on them, and gives status and JSON."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        status = main([".", "--format=json", *options])
        return status, json.loads(capsys.readouterr().out)

    return run
