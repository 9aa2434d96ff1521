rule_files: [../../../config/prometheus/rules.yaml]
tests:
  - name: An alert that moves between instances stays one alert, and ends after it resolves.
    interval: 1m
    input_series:
      - {series: 'credence_alert_firing{job="credence",instance="a",key="line-7",alert="high"}', values: 1 1 1 stale}
      - {series: 'credence_alert_firing{job="credence",instance="b",key="line-7",alert="high"}', values: _ _ _ _ 1 1 stale}
    alert_rule_test:
      - &firing
        eval_time: 3m
        alertname: CredenceAlertFiring
        exp_alerts:
          - exp_labels: {job: credence, key: line-7, alert: high, severity: critical}
            exp_annotations: {summary: high is firing on line-7}
      - {<<: *firing, eval_time: 4m}
      - {eval_time: 8m, alertname: CredenceAlertFiring, exp_alerts: []}

  - name: A healthy instance raises nothing.
    interval: 1m
    input_series:
      - {series: 'up{job="credence",instance="a"}', values: 1x60}
      - {series: 'credence_events_total{job="credence",instance="a"}', values: 0+1000x60}
      - {series: 'credence_times_replaced_total{job="credence",instance="a"}', values: 0+10x60}
      - {series: 'credence_lag_records{job="credence",instance="a"}', values: 900000-10000x60}
      - {series: 'credence_lost_records_total{job="credence",instance="a"}', values: 0x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 50m, exp_samples: []}

  - name: An instance with every fault raises every rule.
    interval: 1m
    input_series:
      - {series: 'up{job="credence",instance="a"}', values: 0x1600}
      - {series: 'credence_alerts_truncated{job="credence",instance="a"}', values: 1x1600}
      - {series: 'credence_events_total{job="credence",instance="a"}', values: 0+1000x1600}
      - {series: 'credence_events_total{job="stopped",instance="b"}', values: 0+1000x1570 1570000x30}
      - {series: 'credence_times_replaced_total{job="credence",instance="a"}', values: 0+900x1600}
      - {series: 'credence_lag_records{job="credence",instance="a"}', values: 0+100x1600}
      - {series: 'credence_snapshot_delay_seconds{job="credence",instance="a"}', values: 90x1600}
      - {series: 'credence_rejects_total{job="credence",instance="a",reason="bad-json"}', values: 0+1x1600}
      - {series: 'credence_lost_records_total{job="credence",instance="a"}', values: _x1590 5x10}
      - {series: 'credence_pending_trials{job="credence",instance="a"}', values: 0+1000x1600}
      - {series: 'credence_held_inputs{job="credence",instance="a"}', values: 1x1600}
      - {series: 'credence_input_unused{job="credence",instance="a",topic="web"}', values: 1x1600}
      - {series: 'credence_registry_waiting{job="credence",instance="a"}', values: 1x1600}
      - {series: 'credence_notify_waiting{job="credence",instance="a"}', values: 1x1600}
    promql_expr_test:
      - {expr: 'count(count by (alertname) (ALERTS{alertstate="firing"}))', eval_time: 1600m, exp_samples: [{labels: "{}", value: 13}]}
