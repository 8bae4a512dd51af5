"""Where Kafka is and how to sign in, for both of its clients."""

import os
import ssl
from collections.abc import Mapping
from typing import Annotated, Literal, Self

import msgspec

from chunav_core.errors import ChunavError

PREFIX = "CHUNAV_KAFKA_"


class BrokerSettings(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename=lambda f: PREFIX + f.upper()
):
    """Each field is read from the variable `CHUNAV_KAFKA_<FIELD>`."""

    servers: str = "127.0.0.1:9092"
    topic: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9._-]{1,200}$")] = "chunav-posts"
    partitions: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 12
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    username: str | None = None
    password: str | None = None
    ca_file: str | None = None
    cert_file: str | None = None
    key_file: str | None = None

    def __post_init__(self) -> None:
        # A half-made setting must not fall back to an open connection.
        protocol = f"{PREFIX}SECURITY_PROTOCOL is {self.security_protocol}"
        if self.uses_sasl and not (self.username and self.password):
            raise ValueError(f"{protocol}, which needs {PREFIX}USERNAME and {PREFIX}PASSWORD")
        if not self.uses_sasl and (self.username or self.password):
            raise ValueError(f"a Kafka user is set, but {protocol}; set it to SASL_SSL")
        if not self.uses_tls and (self.ca_file or self.cert_file or self.key_file):
            raise ValueError(f"a certificate is set, but {protocol}; set it to SSL or SASL_SSL")
        for server in self.addresses:
            host, _, port = server.rpartition(":")
            if not (host and "/" not in host and port.isdecimal() and int(port) < 65_536):
                raise ValueError(f"the broker {server!r} is not of the form host:port")

    def __repr__(self) -> str:
        return f"BrokerSettings({self.servers!r})"  # never the password

    @classmethod
    def from_environment(
        cls, servers: str | None = None, environment: Mapping[str, str] = os.environ
    ) -> Self:
        values = {k: v for k, v in environment.items() if k.startswith(PREFIX) and v}
        if servers:
            values[f"{PREFIX}SERVERS"] = servers
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise ChunavError(f"Kafka settings: {str(error).replace('`$.', '`')}") from None

    @property
    def addresses(self) -> list[str]:
        return [server.strip() for server in self.servers.split(",")]

    @property
    def group(self) -> str:
        return f"{self.topic}-workers"

    @property
    def dead_letter_topic(self) -> str:
        return f"{self.topic}-dead"

    @property
    def uses_sasl(self) -> bool:
        return self.security_protocol.startswith("SASL")

    @property
    def uses_tls(self) -> bool:
        return self.security_protocol.endswith("SSL")

    def tls_context(self) -> ssl.SSLContext | None:
        """Checks the broker's certificate and host name. None without TLS."""
        if not self.uses_tls:
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        except OSError as error:
            named = ", ".join(filter(None, (self.ca_file, self.cert_file, self.key_file)))
            raise ChunavError(f"cannot load the Kafka certificates {named}: {error}") from None
        return context
