# Laid over compose.yaml, it gives Hookpost a PostgreSQL of its own: see docs/guides/production.md.
# The service `postgres` and its volume stay the application's, and get only an outbox. So data that
# was made without this file is refused with it, and the reverse.

services:
  hookpost-postgres:
    extends: { file: compose.yaml, service: postgres }
    environment:
      POSTGRES_DB: hookpost
    ports: !override ["127.0.0.1:5433:5432"]
    volumes: ["own-postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=app_owner, --dbname=hookpost]

  migrate-outbox:
    extends: { file: compose.yaml, service: migrate }
    command: [migrate, --outbox]
    environment:
      DATABASE_URL: postgres://app_owner@${OUTBOX_ADDRESS:-postgres/app}

  setup-outbox:
    extends: { file: compose.yaml, service: setup }
    command: [psql, --file=/setup.sql, "postgres://app_owner@${OUTBOX_ADDRESS:-postgres/app}"]
    volumes: ["./compose-outbox-setup.sql:/setup.sql:ro,z"]
    depends_on: !override
      migrate-outbox:
        condition: service_completed_successfully

  migrate:
    environment:
      DATABASE_URL: postgres://app_owner@${DATABASE_ADDRESS:-hookpost-postgres/hookpost}
    depends_on:
      hookpost-postgres:
        condition: service_healthy
      # If the application's database has a full installation, no empty one starts in its place.
      setup-outbox:
        condition: service_completed_successfully

  setup:
    command:
      - psql
      - --file=/setup.sql
      - postgres://app_owner@${DATABASE_ADDRESS:-hookpost-postgres/hookpost}

  worker:
    environment:
      DATABASE_URL: postgres://hookpost_worker@${DATABASE_ADDRESS:-hookpost-postgres/hookpost}
      HOOKPOST_OUTBOX_URL: postgres://hookpost_worker@${OUTBOX_ADDRESS:-postgres/app}

  portal:
    environment:
      DATABASE_URL: postgres://hookpost_portal@${DATABASE_ADDRESS:-hookpost-postgres/hookpost}

volumes:
  own-postgres:
