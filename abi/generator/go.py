"""Go's layouts as a C table, for runtimes/go/layout.c."""

import json

from .c_tables import c_array
from .manifest import NOTICE, Manifest


def table(manifest: Manifest) -> str:
    layouts = json.loads((manifest.directory / "go-layouts.json").read_text(encoding="utf-8"))
    rows = [_row(release, layout) for release, layout in layouts.items()]
    releases = list(layouts)
    return "\n".join(
        [
            f"/* {NOTICE} */\n",
            c_array("static const rtssi_go_layout layouts", rows),
            f'const char rtssi_go_releases[] = "{releases[0]} to {releases[-1]}";\n',
        ]
    )


def _row(release: str, layout: dict[str, dict[str, int]]) -> str:
    members = [
        f".{owner.replace('gcController', 'controller')}.{name} = {offset}"
        for owner, offsets in layout.items()
        for name, offset in offsets.items()
    ]
    return f'{{.release = "{release}", {", ".join(members)}}}'
