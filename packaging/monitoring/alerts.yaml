# Prometheus rules. Every worker reports the whole database, hence `max`.
# Scrape each installation's workers under a job of their own.
groups:
  - name: hookpost
    rules:
      # With several installations, copy this rule for each and name its job.
      - alert: HookpostNoWorker
        expr: absent(hookpost_workers_alive > 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is running with a connection to the database.
          runbook_url: docs/guides/troubleshooting.md#a-worker-does-not-start-or-sends-nothing

      - alert: HookpostWorkerLostDatabase
        expr: hookpost_open_requests unless hookpost_workers_alive
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The worker {{ $labels.instance }} gets no answer from the database.
          runbook_url: docs/guides/troubleshooting.md#a-worker-has-lost-the-database

      - alert: HookpostWorkerCannotSend
        expr: sum by (job, instance) (rate(hookpost_attempts_total{outcome="not_sent"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The worker {{ $labels.instance }} cannot start requests.
          runbook_url: docs/guides/troubleshooting.md#a-worker-cannot-start-requests

      - alert: HookpostDeliveriesLate
        expr: |
          max by (job) (hookpost_oldest_due_seconds) > 300
          unless max by (job) (hookpost_sending_held) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A delivery has been due for {{ $value | humanizeDuration }}.
          runbook_url: docs/guides/troubleshooting.md#deliveries-are-late

      - alert: HookpostSendingHeld
        expr: max by (job) (hookpost_sending_held) == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The setting hold_sending is still on.
          runbook_url: docs/guides/troubleshooting.md#sending-is-held

      - alert: HookpostNearlyAllHostsFail
        expr: max by (job) (hookpost_warnings_held) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Requests to nearly all hosts fail.
          runbook_url: docs/guides/troubleshooting.md#nearly-all-hosts-fail

      - alert: HookpostMailUnsent
        expr: max by (job) (hookpost_unsent_mails) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Mail to customers is not going out.
          runbook_url: docs/guides/troubleshooting.md#mail-does-not-arrive

      - alert: HookpostWatchBroken
        expr: max by (job) (hookpost_broken_watches) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A watched table misses changes or columns.
          runbook_url: docs/guides/troubleshooting.md#a-watch-is-broken

      - alert: HookpostOutboxAway
        expr: max by (job, outbox) (hookpost_outbox_away) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No worker reads the outbox {{ $labels.outbox }}.
          runbook_url: docs/guides/troubleshooting.md#an-outbox-is-away

      # While an outbox is away, its other gauges keep their last values.
      - alert: HookpostOutboxLate
        expr: |
          max by (job, outbox) (hookpost_outbox_oldest_seconds) > 300
          unless max by (job, outbox) (hookpost_outbox_away) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: An event has waited in the outbox {{ $labels.outbox }} for {{ $value | humanizeDuration }}.
          runbook_url: docs/guides/troubleshooting.md#events-wait-in-an-outbox

      - alert: HookpostOutboxRefusedEvents
        expr: max by (job, outbox) (hookpost_outbox_refused) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Events from the outbox {{ $labels.outbox }} were refused: {{ $value }}."
          runbook_url: docs/guides/troubleshooting.md#an-outbox-has-refused-events

      # /readyz counts: while it fails, a load balancer sends no other request.
      - alert: HookpostPortalErrors
        expr: |
          sum by (job) (rate(hookpost_portal_requests_total{status=~"5.."}[5m]))
          / sum by (job) (rate(hookpost_portal_requests_total{route!="/healthz"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The portal fails {{ $value | humanizePercentage }} of its requests.
          runbook_url: docs/guides/troubleshooting.md#the-portal-answers-with-errors
