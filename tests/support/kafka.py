"""A real Apache Kafka on loopback, with a plain listener and one that needs TLS and a password."""

import subprocess
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest
from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import KafkaError

from tests.support.processes import free_port, frozen, listening, program, wait_until

USER, PASSWORD = "observer", "made-up-for-this-test"


class Kafka:
    def __init__(self, folder, durable=False):
        self._folder = folder
        self._numbers = count()
        self._java = [program("java"), "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        self._java += ["-cp", f"{_fetch_jars(folder)}/*"]
        self.port, self.secure_port, controller = free_port(), free_port(), free_port()
        self.servers = f"127.0.0.1:{self.port}"
        self.certificate, keystore = _make_certificate(folder)
        login = "org.apache.kafka.common.security.plain.PlainLoginModule required"
        settings = {
            "node.id": 1,
            "process.roles": "broker,controller",
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.servers},SASL_SSL://127.0.0.1:{self.secure_port},"
            f"CONTROLLER://127.0.0.1:{controller}",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,"
            "CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": f'{login} user_{USER}="{PASSWORD}";',
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "log.dirs": folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
        }
        if durable:  # as in docker-compose.yml
            settings["log.flush.interval.messages"] = 1
        self._settings = folder / "server.properties"
        self._settings.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        formatting = ["kafka.tools.StorageTool", "format", "-t", "Y2h1bmF2LXdhdGNoLXRzdA"]
        formatting += ["-c", self._settings]
        subprocess.run([*self._java, *formatting], check=True, capture_output=True)
        self.start()

    def start(self):
        with (self._folder / "server.log").open("a") as log:
            command = [*self._java, "kafka.Kafka", self._settings]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_until(lambda: listening(self.port) or self._process.poll())
        assert self._process.poll() is None, (self._folder / "server.log").read_text()
        with self._admin() as admin:
            admin.list_topics()

    def close(self):
        self._process.kill()
        self._process.wait()

    def hanging(self):
        """Connections stay open, and nothing answers."""
        return frozen([self._process.pid])

    def new_topic(self):
        """The environment that points `chunav` at a topic of its own."""
        topic = f"posts-{next(self._numbers)}"
        return {"CHUNAV_KAFKA_SERVERS": self.servers, "CHUNAV_KAFKA_TOPIC": topic}

    def records(self, topic):
        with closing(KafkaConsumer(bootstrap_servers=self.servers)) as consumer:
            ends = _ends(consumer, topic)
            consumer.assign(list(ends))
            consumer.seek_to_beginning()
            found = []
            while len(found) < sum(ends.values()):
                found += [record for part in consumer.poll(500).values() for record in part]
            return found

    def lag(self, topic):
        """Records that the workers have not committed."""
        group = f"{topic}-workers"
        with closing(KafkaConsumer(bootstrap_servers=self.servers, group_id=group)) as consumer:
            ends = _ends(consumer, topic)
            return sum(end - (consumer.committed(part) or 0) for part, end in ends.items())

    def workers(self, topic):
        """How many workers share the topic, or 0 while that is being settled."""
        with self._admin() as admin, suppress(KafkaError):
            group = admin.describe_groups([f"{topic}-workers"])[f"{topic}-workers"]
            return len(group["members"]) if group["group_state"] == "Stable" else 0
        return 0

    def _admin(self):
        return closing(
            KafkaAdminClient(bootstrap_servers=self.servers, bootstrap_timeout_ms=90_000)
        )


def _ends(consumer, topic):
    return consumer.end_offsets(
        [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
    )


def _fetch_jars(folder):
    pom = Path(__file__).with_name("pom.xml")
    command = [program("mvn"), "-q", "-B", "-f", pom, "dependency:copy-dependencies"]
    fetched = subprocess.run([*command, f"-DoutputDirectory={folder}/jars"], capture_output=True)
    if fetched.returncode:
        pytest.skip(f"Maven could not fetch Kafka: {fetched.stdout[:300]}")
    return folder / "jars"


def _make_certificate(folder):
    key, certificate, keystore = (folder / name for name in ("key.pem", "cert.pem", "store.pem"))
    request = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(request + names + files, check=True, capture_output=True)
    keystore.write_text(key.read_text() + certificate.read_text())
    return certificate, keystore
