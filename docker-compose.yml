# See docs/deploying.md. Passwords come from .env; .env.example shows how.
name: clir

x-clir: &clir
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    CLIR_SEARCH_URL: http://elastic:${ELASTIC_PASSWORD:?set it in .env}@elasticsearch:9200
    CLIR_DATABASE_URL: postgresql://clir:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/clir
    CLIR_BROKER_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey:6379/0
  depends_on:
    elasticsearch: { condition: service_healthy }
    postgres: { condition: service_healthy }
    valkey: { condition: service_healthy }

x-worker: &worker
  <<: *clir
  stop_grace_period: 1m
  volumes:
    - models:/cache
  healthcheck:
    test: clir worker --check
    interval: 1m
    timeout: 30s
    start_period: 2m

services:
  portal:
    <<: *clir
    command: clir serve --host 0.0.0.0 --port 8000
    ports:
      - 127.0.0.1:${PORTAL_PORT:-8000}:8000
    volumes:
      - models:/cache
      - home:/data
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"
      interval: 15s
      timeout: 10s
      start_period: 5m

  query-worker:
    <<: *worker
    command: clir worker --queues queries

  bulk-worker:
    <<: *worker
    command: clir worker --queues bulk

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.19
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      xpack.ml.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in .env}
      ES_JAVA_OPTS: -Xms${ELASTIC_HEAP:-1g} -Xmx${ELASTIC_HEAP:-1g}
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: curl --fail --silent --user "elastic:$$ELASTIC_PASSWORD" "127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      start_period: 3m

  postgres:
    image: postgres:18
    command: postgres -c max_connections=300
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: clir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username clir
      interval: 5s
      start_period: 1m

  valkey:
    image: valkey/valkey:9
    command: [valkey-server, --appendonly, "yes", --requirepass, "${VALKEY_PASSWORD:?set it in .env}"]
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?set it in .env}
    volumes:
      - valkey:/data
    healthcheck:
      test: valkey-cli ping | grep -q PONG
      interval: 5s
      start_period: 30s

volumes:
  elasticsearch:
  postgres:
  valkey:
  models:
  home:
