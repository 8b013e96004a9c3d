# promtool test rules docker/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - interval: 15s
    input_series:
      - { series: phalanx_tick_seconds_count, values: 0+450x40 }
      - { series: phalanx_late_ticks_total, values: 0+10x20 300+100x20 }
      - { series: phalanx_journal_failed, values: 0x20 1x20 }
    alert_rule_test:
      - { eval_time: 4m, alertname: PhalanxTicksLate }
      - eval_time: 9m
        alertname: PhalanxTicksLate
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 5% of ticks start late: give the server more cores or fewer agents" }
      - { eval_time: 4m, alertname: PhalanxJournalFailed }
      - eval_time: 9m
        alertname: PhalanxJournalFailed
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "The match is no longer recorded" }
