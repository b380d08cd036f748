# Moodtide for a team, on one machine. See docs/operations.md.
#
#   ./setup.sh && docker compose up --build --detach

name: moodtide

x-lasting: &lasting
  restart: unless-stopped
  logging:
    driver: local # which rotates its files

x-kafka-client: &kafka-client
  MOODTIDE_KAFKA_SERVERS: kafka:9092
  MOODTIDE_KAFKA_SECURITY_PROTOCOL: SASL_PLAINTEXT
  MOODTIDE_KAFKA_SASL_MECHANISM: PLAIN
  MOODTIDE_KAFKA_USERNAME: moodtide
  # An .env without a password for Kafka lends its least powerful one.
  MOODTIDE_KAFKA_PASSWORD: ${KAFKA_PASSWORD:-${GRAFANA_DB_PASSWORD:?run ./setup.sh}}

x-clickhouse-client: &clickhouse-client
  MOODTIDE_CLICKHOUSE_URL: http://clickhouse:8123
  MOODTIDE_CLICKHOUSE_DATABASE: moodtide
  MOODTIDE_CLICKHOUSE_USERNAME: moodtide
  MOODTIDE_CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?run ./setup.sh}

x-probes: &probes
  MOODTIDE_MONITORING_HOST: 0.0.0.0
  MOODTIDE_MONITORING_PORT: "9340"

x-healthcheck: &healthcheck
  test: [CMD, healthz.py, "9340"]
  interval: 30s
  timeout: 15s
  start_period: 2m
  start_interval: 3s

x-project: &project
  type: bind
  source: ./project
  target: /project
  bind:
    create_host_path: false # Docker would make it as root

x-command: &command
  image: moodtide:local
  pull_policy: never
  # So that roles can read private cookie files, and what they write is yours.
  user: ${PROJECT_OWNER:?run ./setup.sh}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s # a role is gone within 12
  volumes: [*project]
  networks: [log, results]
  environment:
    <<: [*kafka-client, *clickhouse-client]

x-role: &role
  <<: [*command, *lasting]
  healthcheck: *healthcheck
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  kafka:
    <<: *lasting
    image: apache/kafka:4.3.1
    hostname: kafka
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      # Any user of a Linux host can reach a container, so only its own loopback needs no password.
      KAFKA_LISTENERS: CLIENT://:9092,CONTROLLER://127.0.0.1:9093,INSIDE://127.0.0.1:9094
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka:9092,INSIDE://127.0.0.1:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,INSIDE:PLAINTEXT
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        user_moodtide="${KAFKA_PASSWORD:-${GRAFANA_DB_PASSWORD:?run ./setup.sh}}";
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      # A hundred years: after any pause, workers go on where they stopped.
      KAFKA_OFFSETS_RETENTION_MINUTES: "52560000"
      # There is no replica, so an acknowledged message must be on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
    volumes: ["kafka:/var/lib/kafka/data"]
    networks: [log]
    stop_grace_period: 1m
    healthcheck:
      <<: *healthcheck
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "127.0.0.1:9094"]
      interval: 1m # it starts Java
      timeout: 30s

  clickhouse:
    <<: *lasting
    image: clickhouse/clickhouse-server:26.11 # as the embedded engine, on which the SQL is tested
    environment:
      CLICKHOUSE_USER: moodtide
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?run ./setup.sh}
      GRAFANA_DB_PASSWORD: ${GRAFANA_DB_PASSWORD:?run ./setup.sh}
    volumes:
      - clickhouse:/var/lib/clickhouse
      # One by one, since the image keeps files of its own in both folders.
      - ./clickhouse/config.d/grafana.xml:/etc/clickhouse-server/config.d/grafana.xml:ro
      - ./clickhouse/users.d/grafana.xml:/etc/clickhouse-server/users.d/grafana.xml:ro
    configs:
      - {source: clickhouse, target: /etc/clickhouse-server/config.d/moodtide.xml}
    networks: [results]
    ulimits:
      nofile: 262144
    stop_grace_period: 1m
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8123/ping"]

  grafana:
    <<: *lasting
    image: grafana/grafana:13.2.2
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?run ./setup.sh}
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.20.0
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GRAFANA_DB_PASSWORD: ${GRAFANA_DB_PASSWORD:?run ./setup.sh}
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    networks: [results]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

  migrate:
    <<: *command
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        EXTRAS: ${EXTRAS:-}
    command: [migrate]
    depends_on:
      kafka: {condition: service_healthy}
      clickhouse: {condition: service_healthy}

  scheduler:
    <<: *role
    command: [scheduler]
    environment:
      <<: [*kafka-client, *probes]
    networks: [log]

  # It reads strangers' pages, so it has no password for ClickHouse, and no way there.
  crawler:
    <<: *role
    command: [crawler]
    environment:
      <<: [*kafka-client, *probes]
    networks: [log]
    deploy:
      replicas: ${CRAWLERS:-2}

  worker: &worker
    <<: *role
    command: [worker]
    environment:
      <<: [*kafka-client, *clickhouse-client, *probes]
    volumes: [{<<: *project, read_only: true}]
    deploy:
      replicas: ${WORKERS:-1}

  # Enriching is what grows with the stream, and a worker that does nothing else is smaller.
  enricher:
    <<: *worker
    command: [worker, --role, enrich]
    deploy:
      replicas: ${ENRICHERS:-0}

  feeder:
    <<: *role
    command: [feeder]
    environment:
      <<: [*kafka-client, *clickhouse-client, *probes]

  web:
    <<: *role
    command: [web]
    environment:
      <<: [*kafka-client, *clickhouse-client]
      MOODTIDE_WEB_HOST: 0.0.0.0
      MOODTIDE_WEB_PORT: "8340"
      MOODTIDE_WEB_TOKEN: ${WEB_TOKEN:?run ./setup.sh}
    volumes: [{<<: *project, read_only: true}]
    ports: ["127.0.0.1:${WEB_PORT:-8340}:8340"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, healthz.py, "8340"]

  alert:
    <<: *role
    command: [alert]
    environment:
      <<: [*kafka-client, *clickhouse-client, *probes]

  # For any other command: docker compose run --rm moodtide trend
  moodtide:
    <<: *command
    profiles: [commands]

configs:
  clickhouse:
    content: |
      <clickhouse>
        <!-- There is no replica, so an acknowledged row must stay on disk through merges. -->
        <merge_tree>
          <min_rows_to_fsync_after_merge>1</min_rows_to_fsync_after_merge>
        </merge_tree>
        <!-- The server's notes on itself are kept for ever, and would outgrow the results. -->
        <query_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></query_log>
        <asynchronous_metric_log remove="remove"/>
        <metric_log remove="remove"/>
        <part_log remove="remove"/>
        <processors_profile_log remove="remove"/>
        <query_metric_log remove="remove"/>
        <text_log remove="remove"/>
        <trace_log remove="remove"/>
      </clickhouse>

networks:
  log:
  results:

volumes:
  kafka:
  clickhouse:
  grafana:
