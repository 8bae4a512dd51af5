import pytest

from chunav_core.errors import ChunavError
from chunav_ingest.broker_settings import PREFIX, BrokerSettings


def settings(**values):
    return BrokerSettings.from_environment(None, {PREFIX + k: v for k, v in values.items()})


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"PASWORD": "x"}, "CHUNAV_KAFKA_PASWORD"),
        ({"SECURITY_PROTOCOL": "TLS"}, "CHUNAV_KAFKA_SECURITY_PROTOCOL"),
        ({"SECURITY_PROTOCOL": "SASL_SSL"}, "CHUNAV_KAFKA_USERNAME"),
        ({"USERNAME": "a", "PASSWORD": "b"}, "SASL_SSL"),
        ({"CA_FILE": "ca.pem"}, "SSL"),
        ({"SERVERS": "kafka"}, "host:port"),
    ],
)
def test_a_half_made_setting_is_refused(values, named):
    with pytest.raises(ChunavError, match=named):
        settings(**values)


def test_the_password_is_never_shown():
    assert "hush" not in repr(settings(SECURITY_PROTOCOL="SASL_SSL", USERNAME="a", PASSWORD="hush"))
