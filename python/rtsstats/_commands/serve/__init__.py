"""`rtsstats serve`: an exporter for Prometheus."""

import argparse
import functools
import re
import signal
from typing import Any, NoReturn

from prometheus_client import CollectorRegistry

from ..._api.process import DEFAULT_SAMPLE_HZ, MAX_SAMPLE_HZ, attach
from ..._native.errors import Error
from ..._native.metrics import METRICS
from ..arguments import Parser
from ..terminal import say
from .censuses import start_censuses
from .descriptors import Descriptors
from .metrics import Collector
from .server import Server
from .services import RESERVED_LABELS, Match
from .targets import Targets

DEFAULT_PORT = 9747
#: A recorder holds 1,024 collections, so this keeps up with 10,000 a second.
POLL_SECONDS = 0.1
EXAMPLES = """\
Examples:
  rtsstats serve 4242 4243
  rtsstats serve --match 'bin/my-service' --names ghc
  rtsstats serve --match bin/api --service api --match bin/worker --service worker --heap
"""


def _match(text: str) -> Match:
    try:
        return Match(re.compile(text))
    except re.error as error:
        raise argparse.ArgumentTypeError(f"not a regular expression: {error}") from error


def _label(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if (
        not re.fullmatch(r"(?!__)[a-zA-Z_][a-zA-Z0-9_]*", key)
        or not value.isprintable()
        or not value
    ):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form zone=west")
    if key in RESERVED_LABELS:
        raise argparse.ArgumentTypeError(f"rtsstats itself uses the label {key}: choose another")
    return key, value


class _NameLastMatch(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        args: argparse.Namespace,
        name: Any,
        option: str | None = None,
    ) -> None:
        if not args.match or args.match[-1].service or not name or not name.isprintable():
            parser.error("give --service a name, and put it after a --match of its own")
        args.match[-1].service = name


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    """The command line, checked."""
    parser = Parser(
        prog="rtsstats serve",
        description="Serve the statistics of running processes to Prometheus, at /metrics.",
        epilog=EXAMPLES,
    )
    names = list(dict.fromkeys(metric.names for metric in METRICS))
    parser.add_argument("pids", nargs="*", type=int, metavar="PID")
    parser.add_argument(
        "--match",
        type=_match,
        action="append",
        default=[],
        metavar="PATTERN",
        help="every process whose command line has this regular expression, now or later",
    )
    parser.add_argument(
        "--service",
        action=_NameLastMatch,
        metavar="NAME",
        help="a name for the --match before it, so that its series outlast a restart",
    )
    parser.add_argument(
        "--label",
        type=_label,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a label for every series",
    )
    parser.add_argument(
        "--heap", action="store_true", help="add the ten largest rows of each heap's census"
    )
    parser.add_argument(
        "--names",
        type=str.lower,
        choices=names,
        default=names[0],
        metavar="SET",
        help="the metrics' names: %(choices)s (%(default)s)",
    )
    parser.add_argument("--address", default="127.0.0.1", help="where to listen (%(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="its port (%(default)s), or 0 for any"
    )
    parser.add_argument("--ghc-layout", metavar="NAME", help="assume this for an unknown GHC")
    parser.add_argument(
        "--no-os-fields",
        action="store_true",
        help="leave out RSS and the like, which can slow a large process",
    )
    parser.add_argument(
        "--sample-hz",
        type=int,
        default=DEFAULT_SAMPLE_HZ,
        metavar="N",
        help="looks a second at each collector (%(default)s), or 0 for none",
    )
    args = parser.parse_args(argv)
    if not 0 <= args.sample_hz <= MAX_SAMPLE_HZ:
        parser.error(f"--sample-hz is from 0 to {MAX_SAMPLE_HZ}")
    if not args.pids and not args.match:
        parser.error("give pids, or --match")
    if len(dict(args.label)) < len(args.label):
        parser.error("two labels have the same key")
    if not 0 <= args.port < 2**16:
        parser.error("a port is from 0 to 65535")
    return args


def _serve(args: argparse.Namespace) -> NoReturn:
    opener = functools.partial(attach, os_fields=not args.no_os_fields, ghc_layout=args.ghc_layout)
    descriptors = Descriptors()
    targets = Targets(args.pids, args.match, opener, descriptors)
    if args.heap:
        start_censuses(targets)
    registry = CollectorRegistry()
    registry.register(Collector(targets, args.names, dict(args.label)))
    try:
        server = Server(args.address, args.port, registry, descriptors.max_clients)
    except OSError as error:
        place = f"{args.address} port {args.port}"
        raise Error(f"cannot listen on {place}: {error}; change --address or --port") from error
    host = f"[{args.address}]" if ":" in args.address else args.address
    server.start()
    say(f"serving http://{host}:{server.port}/metrics")
    while True:
        targets.poll()
        targets.wait(POLL_SECONDS, args.sample_hz)


def main(argv: list[str]) -> int:
    """Serve until SIGINT or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _serve(parse_arguments(argv))
    except KeyboardInterrupt:
        return 0
