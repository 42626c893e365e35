# PostgreSQL, the schema, a worker and the portal on one machine.
# The variables come from a file .env beside this one: see docs/guides/production.md.
name: hookpost

x-hookpost: &hookpost
  build:
    context: ..
    dockerfile: packaging/Dockerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 512m

x-service: &service
  <<: *hookpost
  restart: unless-stopped
  ulimits:
    nofile: 65536
  depends_on:
    setup:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_DB: app
      POSTGRES_USER: app_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # By TCP, since on the first start a passing server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=app_owner, --dbname=app]
      interval: 5s
      start_period: 1m

  migrate:
    <<: *hookpost
    command: [migrate]
    environment:
      DATABASE_URL: postgres://app_owner@${DATABASE_ADDRESS:-postgres/app}
      PGPASSWORD: ${OWNER_PASSWORD:?set it in .env}
    depends_on:
      postgres:
        condition: service_healthy

  setup:
    image: postgres:18
    command: [psql, --file=/setup.sql, "postgres://app_owner@${DATABASE_ADDRESS:-postgres/app}"]
    user: postgres
    volumes: ["./compose-setup.sql:/setup.sql:ro,z"]
    environment:
      PGPASSWORD: ${OWNER_PASSWORD:?set it in .env}
      WORKER_PASSWORD: ${WORKER_PASSWORD:?set it in .env}
      PORTAL_PASSWORD: ${PORTAL_PASSWORD:?set it in .env}
      ENVIRONMENT: ${ENVIRONMENT:-production}
      BRAND: ${BRAND:-}
      PORTAL_URL: ${PORTAL_URL:-}
    depends_on:
      migrate:
        condition: service_completed_successfully

  worker:
    <<: *service
    command: [worker]
    environment:
      DATABASE_URL: postgres://hookpost_worker@${DATABASE_ADDRESS:-postgres/app}
      PGPASSWORD: ${WORKER_PASSWORD:?set it in .env}
      HOOKPOST_ENVIRONMENT: ${ENVIRONMENT:-production}
      HOOKPOST_ENCRYPTION_KEY: ${ENCRYPTION_KEY:?set it in .env}
      HOOKPOST_METRICS_LISTEN: ":9464"
      HOOKPOST_SMTP_URL: ${SMTP_URL:-}
      HOOKPOST_MAIL_FROM: ${MAIL_FROM:-}
    expose: ["9464"]
    # Keep this 30 seconds above the longest request_timeout.
    stop_grace_period: 90s

  portal:
    <<: *service
    command: [portal]
    environment:
      DATABASE_URL: postgres://hookpost_portal@${DATABASE_ADDRESS:-postgres/app}
      PGPASSWORD: ${PORTAL_PASSWORD:?set it in .env}
      HOOKPOST_ENVIRONMENT: ${ENVIRONMENT:-production}
      HOOKPOST_ENCRYPTION_KEY: ${ENCRYPTION_KEY:?set it in .env}
      HOOKPOST_LISTEN: ":8080"
      HOOKPOST_PORTAL_METRICS_LISTEN: ":9465"
    ports: ["127.0.0.1:8080:8080"]
    expose: ["9465"]
    stop_grace_period: 20s

volumes:
  postgres:
