"""What a long-running process tells Prometheus and a health check."""
