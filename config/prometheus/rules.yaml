# Alerting rules for Prometheus. List this file under rule_files, and scrape /metrics on every instance in a job named credence.
groups:
  - name: credence-rates
    rules:
      # The two minutes bridge a restart, or a move of the key to another instance, which would otherwise page again.
      - alert: CredenceAlertFiring
        expr: max by (job, key, arm, alert) (max_over_time(credence_alert_firing[2m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.alert }} is firing on {{ $labels.key }}{{ with $labels.arm }}, arm {{ . }}{{ end }}"
      - alert: CredenceTooManyAlerts
        expr: credence_alerts_truncated > 0
        labels: {severity: critical}
        annotations:
          summary: "Over 1,000 alerts are firing on {{ $labels.instance }}, and only 1,000 are listed"

  - name: credence-service
    rules:
      - alert: CredenceDown
        expr: up{job="credence"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: CredenceNoEvents
        expr: sum by (job) (rate(credence_events_total[15m])) == 0 and sum by (job) (rate(credence_events_total[1h] offset 15m)) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Events have stopped, so no alert can fire; check /health/ready and the producers"
      - alert: CredenceFallingBehind
        expr: credence_lag_records > 10000 and deriv(credence_lag_records[10m]) >= 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The input is outrunning {{ $labels.instance }}"
      # Raise this if snapshots.interval is near a minute or longer.
      - alert: CredenceSnapshotsLate
        expr: credence_snapshot_delay_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Snapshots are over a minute late on {{ $labels.instance }}"
      - alert: CredenceRejecting
        expr: sum by (job, reason) (increase(credence_rejects_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Inputs are rejected as {{ $labels.reason }}; credence tail rejects shows them"
      # A loss is usually found at a start, so the counter may never have been seen at zero.
      - alert: CredenceLostInput
        expr: increase(credence_lost_records_total[1h]) > 0 or (credence_lost_records_total > 0 unless credence_lost_records_total offset 1h)
        labels: {severity: critical}
        annotations:
          summary: "Input was deleted before {{ $labels.instance }} read it"
      - alert: CredenceTrialsPilingUp
        expr: credence_pending_trials > 100000 and credence_pending_trials > 3 * (credence_pending_trials offset 1d)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Trials are not expiring on {{ $labels.instance }}; some input may not be read to its end"
      - alert: CredenceTimesReplaced
        expr: rate(credence_times_replaced_total[10m]) > 0.5 * rate(credence_events_total[10m])
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Most event times on {{ $labels.instance }} lie ahead of their records; check timeZone and the clocks"
      - alert: CredenceInputHeld
        expr: credence_held_inputs > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "An input is not being read, as some instance lacks it"
      - alert: CredenceInputUnused
        expr: credence_input_unused > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The input on {{ $labels.topic }} uses no record; run credence check --sample"
      - alert: CredenceRegistryDown
        expr: credence_registry_waiting > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Records are waiting for the schema registry on {{ $labels.instance }}"
      - alert: CredenceWebhookDown
        expr: credence_notify_waiting > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Alerts are waiting for the webhook on {{ $labels.instance }}"
