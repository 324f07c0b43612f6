# Temporal on PostgreSQL, its Web UI, an S3 store, and workers:  docker compose up --build --scale worker=3
# The passwords are for one machine, where every port is on loopback. docs/recipes/cluster.md says how to connect.
name: mtflow

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: ${MTFLOW_S3_KEY:-mtflow}
  AWS_SECRET_ACCESS_KEY: ${MTFLOW_S3_SECRET:-mtflow-secret}

x-patience: &patience
  interval: 5s
  timeout: 5s
  retries: 30

services:
  postgres:
    image: postgres:16.10
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${MTFLOW_DB_PASSWORD:-temporal}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, temporal]

  temporal:
    image: temporalio/auto-setup:1.29.1
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${MTFLOW_DB_PASSWORD:-temporal}
      DEFAULT_NAMESPACE_RETENTION: 9600h
    ports: ['127.0.0.1:7233:7233']
    healthcheck:
      <<: *patience
      test: [CMD, temporal, operator, namespace, describe, --address, 'temporal:7233', --namespace, default]

  ui:
    image: temporalio/ui:2.34.0
    restart: unless-stopped
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_CSRF_COOKIE_INSECURE: 'true'
    ports: ['127.0.0.1:8233:8080']
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8080']

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -dir=/data, -ip=s3, -ip.bind=0.0.0.0, -s3, -master.volumeSizeLimitMB=1024, -volume.max=0]
    environment: *s3-keys
    volumes: [s3:/data]
    ports: ['127.0.0.1:8333:8333']
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8333/healthz']

  bucket:
    image: chrislusf/seaweedfs:4.18
    depends_on:
      s3: { condition: service_healthy }
    entrypoint: [sh, -c, 'echo "s3.bucket.create -name mtflow" | weed shell -master=s3:9333 || true']

  worker:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 15s
    depends_on:
      temporal: { condition: service_healthy }
      bucket: { condition: service_completed_successfully }
    environment:
      <<: *s3-keys
      TEMPORAL_ADDRESS: temporal:7233
      MTFLOW_STORE: s3://mtflow/store
      AWS_ENDPOINT_URL: http://s3:8333
      ANTHROPIC_API_KEY:

volumes:
  postgres:
  s3:
