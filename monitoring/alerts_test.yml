# promtool test rules monitoring/alerts_test.yml
rule_files: [../helm/files/alerts.yml]
evaluation_interval: 1m

tests:
  - name: one replica down is a warning, and all of them an outage
    interval: 1m
    input_series:
      - {series: 'up{job="sluice", instance="a"}', values: 1 0x20}
      - {series: 'up{job="sluice", instance="b"}', values: 1x9 0x10}
      - {series: 'up{job="shop", instance="c"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceReplicaDown}
      - {eval_time: 8m, alertname: SluiceDown}
      - eval_time: 8m
        alertname: SluiceReplicaDown
        exp_alerts:
          - exp_labels: {severity: warning, job: sluice, instance: a}
            exp_annotations: {summary: The Sluice replica a does not answer., description: The others carry on.}
      - {eval_time: 13m, alertname: SluiceReplicaDown}
      - eval_time: 13m
        alertname: SluiceDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Sluice replica answers.
              description: Workers keep their last rules, but nobody can hold or resume jobs and Sluice sends no alerts.

  - name: a replica without PostgreSQL fires once for all its environments
    interval: 1m
    input_series:
      - {series: 'sluice_rules_unconfirmed_seconds{instance="a", environment="production"}', values: 1+60x5}
      - {series: 'sluice_rules_unconfirmed_seconds{instance="a", environment="staging"}', values: 1+60x5}
      - {series: 'sluice_rules_unconfirmed_seconds{instance="b", environment="production"}', values: 1x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: SluicePostgresUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: The Sluice replica a cannot reach PostgreSQL.
              description: It takes no changes and sends no alerts, and drops turn into deferrals.

  - name: a replica that is stuck is behind, and one that is scraped a moment earlier is not
    interval: 1m
    input_series:
      - {series: 'sluice_rules_revision{instance="a", environment="production"}', values: 10+5x10}
      - {series: 'sluice_rules_revision{instance="b", environment="production"}', values: 8+5x10}
      - {series: 'sluice_rules_revision{instance="c", environment="production"}', values: 10x10}
      - {series: 'sluice_rules_revision{instance="a", environment="staging"}', values: 1x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: SluiceReplicaBehind
        exp_alerts:
          - exp_labels: {severity: critical, instance: c, environment: production}
            exp_annotations:
              summary: The Sluice replica c serves old rules for production.
              description: Its workers miss the latest changes. Restart it.

  - name: a source is unreadable only if no replica can read it
    interval: 1m
    input_series:
      - {series: 'sluice_source_up{instance="a", environment="production", source="sidekiq"}', values: 0x9}
      - {series: 'sluice_source_up{instance="b", environment="production", source="sidekiq"}', values: 0x9}
      - {series: 'sluice_source_up{instance="a", environment="production", source="fleet"}', values: 0x9}
      - {series: 'sluice_source_up{instance="b", environment="production", source="fleet"}', values: 1x9}
    alert_rule_test:
      - eval_time: 6m
        alertname: SluiceSourceUnreadable
        exp_alerts:
          - exp_labels: {severity: warning, environment: production, source: sidekiq}
            exp_annotations:
              summary: No Sluice replica can read sidekiq in production.
              description: The rules that depend on it are blind.

  - name: only production must have a channel
    interval: 1m
    input_series:
      - {series: 'sluice_alerts_undeliverable{instance="a", environment="production"}', values: 1x9}
      - {series: 'sluice_alerts_undeliverable{instance="a", environment="staging"}', values: 1x9}
    alert_rule_test:
      - eval_time: 6m
        alertname: SluiceAlertsUndeliverable
        exp_alerts:
          - exp_labels: {severity: warning, environment: production}
            exp_annotations:
              summary: Sluice's production alerts do not reach Slack.
              description: "For the cause: alert list --env production"

  - name: two replicas neither double a backlog nor its alert, and a short burst is let pass
    interval: 1m
    input_series:
      - {series: 'sluice_queue_backlog_jobs{instance="a", environment="production", queue="mailers"}', values: 60000x5}
      - {series: 'sluice_queue_backlog_jobs{instance="b", environment="production", queue="mailers"}', values: 60000x5}
      - {series: 'sluice_queue_backlog_jobs{instance="a", environment="production", queue="half"}', values: 30000x5}
      - {series: 'sluice_queue_backlog_jobs{instance="b", environment="production", queue="half"}', values: 30000x5}
      - {series: 'sluice_queue_backlog_jobs{instance="a", environment="production", queue="burst"}', values: 0 0 90000 90000 0}
      - {series: 'sluice_queue_size_threshold_jobs{instance="a", environment="production"}', values: 50000x5}
      - {series: 'sluice_queue_size_threshold_jobs{instance="b", environment="production"}', values: 50000x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: SluiceQueueTooLarge
        exp_alerts:
          - exp_labels: {severity: warning, environment: production, queue: mailers}
            exp_annotations:
              summary: The queue mailers in production holds 60k jobs.
              description: "For the cause: queue why mailers --env production"

  - name: latency must be both high and rising
    interval: 1m
    input_series:
      - {series: 'sluice_queue_latency_seconds{instance="a", environment="production", queue="rising"}', values: 0+30x10}
      - {series: 'sluice_queue_latency_seconds{instance="a", environment="production", queue="level"}', values: 300x10}
      - {series: 'sluice_queue_latency_seconds{instance="a", environment="production", queue="falling"}', values: 600-30x10}
      - {series: 'sluice_queue_latency_seconds{instance="a", environment="production", queue="low"}', values: 0+5x10}
      - {series: 'sluice_queue_latency_threshold_seconds{instance="a", environment="production"}', values: 60x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: SluiceQueueLatencyRising
        exp_alerts:
          - exp_labels: {severity: warning, environment: production, queue: rising}
            exp_annotations:
              summary: Jobs in rising in production wait 5m 0s, and rising.
              description: "For the cause: queue why rising --env production"

  - name: the dead set fires at its threshold, in its own environment
    interval: 1m
    input_series:
      - {series: 'sluice_set_jobs{instance="a", environment="staging", set="dead"}', values: 25x5}
      - {series: 'sluice_set_jobs{instance="a", environment="production", set="dead"}', values: 24x5}
      - {series: 'sluice_set_jobs{instance="a", environment="production", set="scheduled"}', values: 900x5}
      - {series: 'sluice_dead_threshold_jobs{instance="a", environment="staging"}', values: 25x5}
      - {series: 'sluice_dead_threshold_jobs{instance="a", environment="production"}', values: 25x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: SluiceDeadSetFull
        exp_alerts:
          - exp_labels: {severity: warning, environment: staging}
            exp_annotations:
              summary: The dead set in staging holds 25 jobs.
              description: "For the cause: dead summary --env staging"

  - name: memory is near a limit only if there is one, and a small Redis may double
    interval: 1m
    input_series:
      - {series: 'sluice_redis_used_bytes{instance="a", environment="production"}', values: 900000000x5}
      - {series: 'sluice_redis_limit_bytes{instance="a", environment="production"}', values: 1000000000x5}
      - {series: 'sluice_redis_used_bytes{instance="a", environment="staging"}', values: 104857600+104857600x5}
      - {series: 'sluice_redis_limit_bytes{instance="a", environment="staging"}', values: 0x5}
      - {series: 'sluice_redis_used_bytes{instance="a", environment="small"}', values: 1000000+2000000x5}
    alert_rule_test:
      - eval_time: 4m
        alertname: SluiceRedisMemoryNearLimit
        exp_alerts:
          - exp_labels: {severity: critical, environment: production}
            exp_annotations:
              summary: Sidekiq's Redis in production uses 90% of its maxmemory.
              description: "For the cause: redis report --env production"
      - eval_time: 4m
        alertname: SluiceRedisMemoryGrowing
        exp_alerts:
          - exp_labels: {severity: warning, environment: staging}
            exp_annotations:
              summary: Sidekiq's Redis in staging has grown by 400MiB within 10 minutes.
              description: "For the cause: redis report --env staging"

  - name: a fleet that is forgotten is still out of touch
    interval: 1m
    input_series:
      - {series: 'sluice_processes{instance="a", environment="production", state="out_of_touch"}', values: 3x4 0x10}
      - {series: 'sluice_processes{instance="a", environment="staging", state="current"}', values: 3x15}
      - {series: 'sluice_alerts_firing{instance="a", environment="production", kind="workers-out-of-touch"}', values: 0 1x9 0x5}
    alert_rule_test:
      - eval_time: 2m
        alertname: SluiceWorkersOutOfTouch
        exp_alerts: &outOfTouch
          - exp_labels: {severity: warning, environment: production}
            exp_annotations:
              summary: Worker processes are out of touch in production.
              description: "No change reaches them. For their names: workers --env production"
      - {eval_time: 9m, alertname: SluiceWorkersOutOfTouch, exp_alerts: *outOfTouch}
      - {eval_time: 12m, alertname: SluiceWorkersOutOfTouch}

  - name: drops are followed from one replica to another, and deferrals are no drops
    interval: 1m
    input_series:
      - {series: 'sluice_decisions_total{instance="a", environment="production", action="drop"}', values: 0+60x20 0x20}
      - {series: 'sluice_decisions_total{instance="b", environment="production", action="drop"}', values: 0x20 0+60x20}
      - {series: 'sluice_decisions_total{instance="a", environment="staging", action="defer"}', values: 0+60x40}
    alert_rule_test:
      - {eval_time: 20m, alertname: SluiceDroppingJobs}
      - eval_time: 35m
        alertname: SluiceDroppingJobs
        exp_alerts:
          - exp_labels: {severity: warning, environment: production}
            exp_annotations:
              summary: Jobs in production have been dropped for half an hour.
              description: "No copy is kept. For the flag and its owner: lingering --env production"

  - name: a control lingers after a day
    interval: 1m
    input_series:
      - {series: 'sluice_control_age_seconds{instance="a", environment="production", kind="flag", name="run_jobs_Mail"}', values: 86300+60x3}
    alert_rule_test:
      - {eval_time: 1m, alertname: SluiceControlLingering}
      - eval_time: 2m
        alertname: SluiceControlLingering
        exp_alerts:
          - exp_labels: {severity: info, environment: production, kind: flag, name: run_jobs_Mail}
            exp_annotations:
              summary: run_jobs_Mail has altered jobs in production for more than a day.
              description: "For its owner and reason: lingering --env production"
