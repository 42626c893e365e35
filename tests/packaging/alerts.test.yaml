# For `promtool test rules`. A check without exp_alerts expects silence.
rule_files: [../../packaging/monitoring/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: The last worker goes
    interval: 1m
    input_series:
      - series: hookpost_workers_alive{job="w", instance="a"}
        values: 2x4 stale
      - series: hookpost_workers_alive{job="w", instance="b"}
        values: 2x4 1x4 stale
    alert_rule_test:
      - { eval_time: 11m, alertname: HookpostNoWorker }
      - eval_time: 13m
        alertname: HookpostNoWorker
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No worker is running with a connection to the database.
              runbook_url: docs/guides/troubleshooting.md#a-worker-does-not-start-or-sends-nothing

  - name: One worker of two loses the database
    interval: 1m
    input_series:
      - series: hookpost_open_requests{job="w", instance="a"}
        values: 0x20
      - series: hookpost_open_requests{job="w", instance="b"}
        values: 0x20
      - series: hookpost_workers_alive{job="w", instance="a"}
        values: 2x4 stale
      - series: hookpost_workers_alive{job="w", instance="b"}
        values: 2x4 1x15
    alert_rule_test:
      - { eval_time: 9m, alertname: HookpostWorkerLostDatabase }
      - { eval_time: 11m, alertname: HookpostNoWorker }
      - eval_time: 11m
        alertname: HookpostWorkerLostDatabase
        exp_alerts:
          - exp_labels: { severity: warning, job: w, instance: a }
            exp_annotations:
              summary: The worker a gets no answer from the database.
              runbook_url: docs/guides/troubleshooting.md#a-worker-has-lost-the-database

  - name: A worker's own faults go on, while another's pass and its receivers fail
    interval: 1m
    input_series:
      - series: hookpost_attempts_total{job="w", instance="a", outcome="not_sent"}
        values: 0+5x20
      - series: hookpost_attempts_total{job="w", instance="b", outcome="not_sent"}
        values: 0 9x20
      - series: hookpost_attempts_total{job="w", instance="b", outcome="5xx"}
        values: 0+100x20
    alert_rule_test:
      - { eval_time: 9m, alertname: HookpostWorkerCannotSend }
      - eval_time: 12m
        alertname: HookpostWorkerCannotSend
        exp_alerts:
          - exp_labels: { severity: warning, job: w, instance: a }
            exp_annotations:
              summary: The worker a cannot start requests.
              runbook_url: docs/guides/troubleshooting.md#a-worker-cannot-start-requests

  - name: Two workers report the same wait, which is not added up
    interval: 1m
    input_series:
      - series: hookpost_oldest_due_seconds{job="w", instance="a"}
        values: 200x9 600x10
      - series: hookpost_oldest_due_seconds{job="w", instance="b"}
        values: 200x9 600x10
      - series: hookpost_sending_held{job="w", instance="a"}
        values: 0x20
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostDeliveriesLate }
      - eval_time: 16m
        alertname: HookpostDeliveriesLate
        exp_alerts:
          - exp_labels: { severity: warning, job: w }
            exp_annotations:
              summary: A delivery has been due for 10m 0s.
              runbook_url: docs/guides/troubleshooting.md#deliveries-are-late

  - name: A hold is not reported as lateness
    interval: 1m
    input_series:
      - series: hookpost_oldest_due_seconds{job="w", instance="a"}
        values: 0+60x40
      - series: hookpost_sending_held{job="w", instance="a"}
        values: 1x40
    alert_rule_test:
      - { eval_time: 29m, alertname: HookpostSendingHeld }
      - { eval_time: 31m, alertname: HookpostDeliveriesLate }
      - eval_time: 31m
        alertname: HookpostSendingHeld
        exp_alerts:
          - exp_labels: { severity: warning, job: w }
            exp_annotations:
              summary: The setting hold_sending is still on.
              runbook_url: docs/guides/troubleshooting.md#sending-is-held

  - name: Nearly all hosts fail
    interval: 1m
    input_series:
      - series: hookpost_warnings_held{job="w", instance="a"}
        values: 0x9 1x10
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostNearlyAllHostsFail }
      - eval_time: 16m
        alertname: HookpostNearlyAllHostsFail
        exp_alerts:
          - exp_labels: { severity: critical, job: w }
            exp_annotations:
              summary: Requests to nearly all hosts fail.
              runbook_url: docs/guides/troubleshooting.md#nearly-all-hosts-fail

  - name: One mail goes out late, and the next not at all
    interval: 1m
    input_series:
      - series: hookpost_unsent_mails{job="w", instance="a"}
        values: 1x20 0 1x40
    alert_rule_test:
      - { eval_time: 35m, alertname: HookpostMailUnsent }
      - eval_time: 53m
        alertname: HookpostMailUnsent
        exp_alerts:
          - exp_labels: { severity: warning, job: w }
            exp_annotations:
              summary: Mail to customers is not going out.
              runbook_url: docs/guides/troubleshooting.md#mail-does-not-arrive

  - name: A watch breaks
    interval: 1m
    input_series:
      - series: hookpost_broken_watches{job="w", instance="a"}
        values: 0x9 1x10
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostWatchBroken }
      - eval_time: 16m
        alertname: HookpostWatchBroken
        exp_alerts:
          - exp_labels: { severity: critical, job: w }
            exp_annotations:
              summary: A watched table misses changes or columns.
              runbook_url: docs/guides/troubleshooting.md#a-watch-is-broken

  - name: One outbox goes away for good, and another only to restart
    interval: 1m
    input_series:
      - series: hookpost_outbox_away{job="w", instance="a", outbox="one:5432/app"}
        values: 0x9 1x10
      - series: hookpost_outbox_away{job="w", instance="b", outbox="one:5432/app"}
        values: 0x9 1x10
      - series: hookpost_outbox_away{job="w", instance="a", outbox="two:5432/app"}
        values: 0x13 1x2 0x3
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostOutboxAway }
      - eval_time: 16m
        alertname: HookpostOutboxAway
        exp_alerts:
          - exp_labels: { severity: critical, job: w, outbox: "one:5432/app" }
            exp_annotations:
              summary: No worker reads the outbox one:5432/app.
              runbook_url: docs/guides/troubleshooting.md#an-outbox-is-away

  - name: Events wait in one outbox, and the last figure of one that is away does not count
    interval: 1m
    input_series:
      - series: hookpost_outbox_oldest_seconds{job="w", instance="a", outbox="one:5432/app"}
        values: 200x9 600x10
      - series: hookpost_outbox_oldest_seconds{job="w", instance="b", outbox="one:5432/app"}
        values: 200x9 600x10
      - series: hookpost_outbox_away{job="w", instance="a", outbox="one:5432/app"}
        values: 0x20
      - series: hookpost_outbox_oldest_seconds{job="w", instance="a", outbox="two:5432/app"}
        values: 900x20
      - series: hookpost_outbox_away{job="w", instance="a", outbox="two:5432/app"}
        values: 1x20
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostOutboxLate }
      - eval_time: 16m
        alertname: HookpostOutboxLate
        exp_alerts:
          - exp_labels: { severity: warning, job: w, outbox: "one:5432/app" }
            exp_annotations:
              summary: An event has waited in the outbox one:5432/app for 10m 0s.
              runbook_url: docs/guides/troubleshooting.md#events-wait-in-an-outbox

  - name: Two workers report the same refused events, until someone deletes them
    interval: 1m
    input_series:
      - series: hookpost_outbox_refused{job="w", instance="a", outbox="one:5432/app"}
        values: 0x9 3x9 0
      - series: hookpost_outbox_refused{job="w", instance="b", outbox="one:5432/app"}
        values: 0x9 3x9 0
      - series: hookpost_outbox_refused{job="w", instance="a", outbox="two:5432/app"}
        values: 0x20
    alert_rule_test:
      - { eval_time: 14m, alertname: HookpostOutboxRefusedEvents }
      - eval_time: 16m
        alertname: HookpostOutboxRefusedEvents
        exp_alerts:
          - exp_labels: { severity: warning, job: w, outbox: "one:5432/app" }
            exp_annotations:
              summary: "Events from the outbox one:5432/app were refused: 3."
              runbook_url: docs/guides/troubleshooting.md#an-outbox-has-refused-events
      - { eval_time: 20m, alertname: HookpostOutboxRefusedEvents }

  - name: The portal refuses many requests, and fails few
    interval: 1m
    input_series:
      - series: hookpost_portal_requests_total{job="p", route="/p/{token}", status="404"}
        values: 0+99x20
      - series: hookpost_portal_requests_total{job="p", route="/p/{token}", status="503"}
        values: 0+1x20
    alert_rule_test:
      - { eval_time: 15m, alertname: HookpostPortalErrors }

  - name: The portal gets only probes, and is not ready
    interval: 1m
    input_series:
      - series: hookpost_portal_requests_total{job="p", route="/healthz", status="200"}
        values: 0+6x20
      - series: hookpost_portal_requests_total{job="p", route="/readyz", status="503"}
        values: 0+6x20
    alert_rule_test:
      - { eval_time: 9m, alertname: HookpostPortalErrors }
      - eval_time: 15m
        alertname: HookpostPortalErrors
        exp_alerts:
          - exp_labels: { severity: warning, job: p }
            exp_annotations:
              summary: The portal fails 100% of its requests.
              runbook_url: docs/guides/troubleshooting.md#the-portal-answers-with-errors
