package dev.sluice.server.metrics;

import com.google.common.collect.ImmutableList;
import io.prometheus.client.Collector;
import java.util.List;
import java.util.Locale;

/**
 * All Sluice metrics. Each also has the label {@code environment}. A name that ends in {@code _total} is a counter.
 *
 * <p>Counters and the stream count are per replica: aggregate them with {@code sum}. Other gauges are equal on every
 * replica: aggregate them with {@code max}.
 */
enum Metric {
    DECISIONS_TOTAL("Jobs decided, as reported to this replica.", "action"),
    DEFERRALS_TOTAL("Jobs deferred, as reported to this replica.", "cause"),
    WORKER_DECISIONS_TOTAL("A worker's jobs decided, as reported to this replica.", "worker", "action"),
    WORKER_JOBS_TOTAL("A worker's jobs completed, as reported to this replica.", "worker", "outcome"),
    WORKER_JOB_SECONDS_TOTAL("Total duration of a worker's completed jobs.", "worker"),
    CHANGES_TOTAL("Changes to controls that this replica committed.", "door"),
    STREAMS("Rule streams open to this replica."),
    RULES_REVISION("The revision that this replica serves."),
    RULES_UNCONFIRMED_SECONDS("How long ago this replica confirmed its rules against PostgreSQL."),
    SOURCE_UP("Whether this replica could read a group of metrics. If not, the group is omitted.", "source"),

    QUEUE_BACKLOG_JOBS("Jobs that are due and waiting.", "queue"),
    QUEUE_LATENCY_SECONDS("How long jobs wait.", "queue"),
    QUEUE_ENQUEUED_PER_SECOND("The enqueue rate.", "queue"),
    QUEUE_COMPLETED_PER_SECOND("The completion rate.", "queue"),
    QUEUE_PROCESSES("Processes that take jobs from the queue.", "queue"),
    QUEUE_SIZE_THRESHOLD_JOBS("SLUICE_QUEUE_SIZE_THRESHOLD."),
    QUEUE_LATENCY_THRESHOLD_SECONDS("SLUICE_QUEUE_LATENCY_THRESHOLD."),
    SET_JOBS("Jobs in Sidekiq's scheduled, retrying and dead sets.", "set"),
    DEAD_THRESHOLD_JOBS("SLUICE_DEAD_THRESHOLD."),
    REDIS_USED_BYTES("The memory that Sidekiq's Redis uses."),
    REDIS_LIMIT_BYTES("The maxmemory of Sidekiq's Redis, or 0 if it has none."),
    CONTROLS("Controls that alter jobs.", "kind"),
    CONTROLS_DROPPING("Controls that discard jobs."),
    BREAKERS_OPEN("Workers whose breaker is open."),
    TENANTS_DIVERTED("Tenants that are diverted, counted once for each queue."),
    CONTROL_AGE_SECONDS("For how long one of the oldest controls has altered jobs.", "kind", "name"),
    PROCESSES("Processes that run jobs.", "state"),
    ALERTS_FIRING("Alerts that fire, silenced or not.", "kind"),
    ALERTS_SILENCED("Alerts that fire and are silenced.", "kind"),
    ALERTS_UNDELIVERABLE("1 if alerts have no Slack channel, or Slack keeps rejecting them.");

    private final String help;
    private final ImmutableList<String> labels;

    Metric(String help, String... labels) {
        this.help = help;
        this.labels =
                ImmutableList.<String>builder().add("environment").add(labels).build();
    }

    Collector.MetricFamilySamples.Sample createSample(List<String> labelValues, double value) {
        return new Collector.MetricFamilySamples.Sample(getExposedName(), labels, labelValues, value);
    }

    Collector.MetricFamilySamples createFamily(List<Collector.MetricFamilySamples.Sample> samples) {
        return new Collector.MetricFamilySamples(
                getExposedName(),
                name().endsWith("_TOTAL") ? Collector.Type.COUNTER : Collector.Type.GAUGE,
                help,
                samples);
    }

    private String getExposedName() {
        return "sluice_" + name().toLowerCase(Locale.ROOT);
    }
}
