# Set POSTGRES_PASSWORD in .env first. See docs/deployment.md.
name: chunav

x-chunav: &chunav
  build: &build
    context: .
    dockerfile: infra/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  configs: [campaign]
  env_file:
    - { path: .env, required: false } # the keys of sources and alert channels

x-environment: &environment
  CHUNAV_CAMPAIGN: /campaign
  CHUNAV_DB: postgresql://chunav@postgres/chunav
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password in .env, as docs/deployment.md shows}
  CHUNAV_KAFKA_SERVERS: kafka:9092

x-server: &server
  <<: *chunav
  restart: unless-stopped
  environment:
    <<: *environment
    # A proxy on the host arrives from Docker's network, and may name the visitor's address.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}
  depends_on:
    migrate: { condition: service_completed_successfully }

x-fetch: &fetch import sys, urllib.request; urllib.request.urlopen(sys.argv[1])

# Not published: only the health check and containers on this network reach it.
x-metrics: &metrics
  CHUNAV_METRICS_HOST: 0.0.0.0
  CHUNAV_METRICS_PORT: 9464

services:
  kafka:
    image: apache/kafka:4.4.0
    user: appuser
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With one broker there is no replica, so a record is on disk before it is acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 30s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: chunav
      POSTGRES_DB: chunav
      POSTGRES_PASSWORD: *password
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs during set-up listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, chunav]
      interval: 5s
      start_period: 60s

  migrate:
    <<: *chunav
    command: [migrate]
    environment: *environment
    depends_on:
      postgres: { condition: service_healthy }

  ingestor:
    <<: *chunav
    build:
      <<: *build
      args:
        EXTRAS: "[telegram]"
    command: [ingest]
    restart: unless-stopped
    environment:
      <<: [*environment, *metrics]
    volumes:
      - ./inbox:/home/chunav/inbox:ro
      - rejected:/home/chunav/rejected
    depends_on:
      kafka: { condition: service_healthy }
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test: &health [CMD, python, -c, *fetch, "http://127.0.0.1:9464/health"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *chunav
    build: &ensemble
      <<: *build
      args:
        EXTRAS: "[ensemble]"
    command: [worker]
    restart: unless-stopped
    environment:
      <<: [*environment, *metrics]
      CHUNAV_MODEL: ${CHUNAV_MODEL:-ensemble}
    volumes:
      - models:/home/chunav/.cache
    depends_on:
      kafka: { condition: service_healthy }
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test: *health
      interval: 30s
      start_period: 15m # the first start downloads the encoders

  # Listening on 0.0.0.0 makes these two require accounts and tokens.
  dashboard:
    <<: *server
    build: *ensemble # to explain the workers' verdicts
    command: [dashboard, --host, 0.0.0.0, --port, "8501"]
    volumes:
      - models:/home/chunav/.cache
    ports:
      - 127.0.0.1:${DASHBOARD_PORT:-8501}:8501
    healthcheck:
      test: [CMD, python, -c, *fetch, "http://127.0.0.1:8501/_stcore/health"]
      interval: 30s
      start_period: 30s

  api:
    <<: *server
    command: [api, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${API_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, *fetch, "http://127.0.0.1:8000/health"]
      interval: 30s
      start_period: 30s

configs:
  campaign:
    file: ${CAMPAIGN_FILE:-./infra/campaign.toml}

volumes:
  kafka:
  postgres:
  models:
  rejected:
