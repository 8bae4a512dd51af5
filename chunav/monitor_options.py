"""Options for the metrics and health endpoints of `worker`, `ingest` and `watch`."""

from typing import Annotated

from typer import Option

Port = Annotated[
    int | None,
    Option(
        "--metrics-port",
        envvar="CHUNAV_METRICS_PORT",
        min=1,
        max=65_535,
        help="Serve /metrics and /health on this port. Default: off.",
    ),
]
Host = Annotated[
    str, Option("--metrics-host", envvar="CHUNAV_METRICS_HOST", help="And on this address.")
]
