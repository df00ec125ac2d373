# Prometheus rules for Sluice. Scrape every replica, under a job whose name contains "sluice".
# Gauges that all replicas share are read with max, and counters with sum. Thresholds come from Sluice's own settings.
groups:
  - name: sluice-service
    rules:
      - alert: SluiceDown
        expr: absent(up{job=~".*sluice.*"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Sluice replica answers.
          description: Workers keep their last rules, but nobody can hold or resume jobs and Sluice sends no alerts.

      - alert: SluiceReplicaDown
        expr: up{job=~".*sluice.*"} == 0 and on (job, namespace) up{job=~".*sluice.*"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The Sluice replica {{ $labels.instance }} does not answer.
          description: The others carry on.

      - alert: SluicePostgresUnreachable
        expr: max by (job, namespace, instance) (sluice_rules_unconfirmed_seconds) > 30
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The Sluice replica {{ $labels.instance }} cannot reach PostgreSQL.
          description: It takes no changes and sends no alerts, and drops turn into deferrals.

      # Replicas are scraped at different moments, so each is compared with where the others were earlier.
      - alert: SluiceReplicaBehind
        expr: |
          sluice_rules_revision
            < on (job, namespace, environment) group_left ()
          max by (job, namespace, environment) (sluice_rules_revision offset 2m)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The Sluice replica {{ $labels.instance }} serves old rules for {{ $labels.environment }}.
          description: Its workers miss the latest changes. Restart it.

      - alert: SluiceSourceUnreadable
        expr: max by (job, namespace, environment, source) (sluice_source_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No Sluice replica can read {{ $labels.source }} in {{ $labels.environment }}.
          description: The rules that depend on it are blind.

      - alert: SluiceAlertsUndeliverable
        expr: max by (job, namespace, environment) (sluice_alerts_undeliverable{environment="production"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Sluice's production alerts do not reach Slack.
          description: "For the cause: alert list --env production"

  - name: sluice-jobs
    rules:
      - alert: SluiceQueueTooLarge
        expr: |
          max by (job, namespace, environment, queue) (sluice_queue_backlog_jobs)
            > on (job, namespace, environment) group_left ()
          max by (job, namespace, environment) (sluice_queue_size_threshold_jobs)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} in {{ $labels.environment }} holds {{ $value | humanize }} jobs.
          description: "For the cause: queue why {{ $labels.queue }} --env {{ $labels.environment }}"

      - alert: SluiceQueueLatencyRising
        expr: |
          max by (job, namespace, environment, queue) (sluice_queue_latency_seconds)
            >= on (job, namespace, environment) group_left ()
          max by (job, namespace, environment) (sluice_queue_latency_threshold_seconds)
          and max by (job, namespace, environment, queue) (deriv(sluice_queue_latency_seconds[10m])) > 0.02
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Jobs in {{ $labels.queue }} in {{ $labels.environment }} wait {{ $value | humanizeDuration }}, and rising.
          description: "For the cause: queue why {{ $labels.queue }} --env {{ $labels.environment }}"

      - alert: SluiceDeadSetFull
        expr: |
          max by (job, namespace, environment) (sluice_set_jobs{set="dead"})
            >= max by (job, namespace, environment) (sluice_dead_threshold_jobs)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The dead set in {{ $labels.environment }} holds {{ $value | humanize }} jobs.
          description: "For the cause: dead summary --env {{ $labels.environment }}"

      - alert: SluiceRedisMemoryNearLimit
        expr: max by (job, namespace, environment) (sluice_redis_used_bytes / (sluice_redis_limit_bytes > 0)) >= 0.8
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Sidekiq's Redis in {{ $labels.environment }} uses {{ $value | humanizePercentage }} of its maxmemory.
          description: "For the cause: redis report --env {{ $labels.environment }}"

      - alert: SluiceRedisMemoryGrowing
        expr: |
          max by (job, namespace, environment) (
            sluice_redis_used_bytes - min_over_time(sluice_redis_used_bytes[10m])
              >= clamp_min(min_over_time(sluice_redis_used_bytes[10m]) / 2, 64 * 1024 * 1024)
          )
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Sidekiq's Redis in {{ $labels.environment }} has grown by {{ $value | humanize1024 }}B within 10 minutes.
          description: "For the cause: redis report --env {{ $labels.environment }}"

      # Sluice forgets a silent process after five minutes. If that leaves none, its own alert stays on, and so does this.
      - alert: SluiceWorkersOutOfTouch
        expr: |
          max by (job, namespace, environment) (sluice_processes{state="out_of_touch"}) > 0
          or max by (job, namespace, environment) (sluice_alerts_firing{kind="workers-out-of-touch"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Worker processes are out of touch in {{ $labels.environment }}.
          description: "No change reaches them. For their names: workers --env {{ $labels.environment }}"

      - alert: SluiceDroppingJobs
        expr: sum by (job, namespace, environment) (rate(sluice_decisions_total{action="drop"}[5m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Jobs in {{ $labels.environment }} have been dropped for half an hour.
          description: "No copy is kept. For the flag and its owner: lingering --env {{ $labels.environment }}"

      - alert: SluiceControlLingering
        expr: max by (job, namespace, environment, kind, name) (sluice_control_age_seconds) > 86400
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.name }} has altered jobs in {{ $labels.environment }} for more than a day."
          description: "For its owner and reason: lingering --env {{ $labels.environment }}"
