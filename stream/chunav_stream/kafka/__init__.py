"""The runner for a deployment: a Faust worker that reads from Kafka."""
