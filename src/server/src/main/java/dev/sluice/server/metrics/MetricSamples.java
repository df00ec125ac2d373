package dev.sluice.server.metrics;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.prometheus.client.Collector;
import java.util.Collections;
import java.util.List;

/** Accumulates the samples of one environment. Not thread-safe. */
final class MetricSamples {
    private final String environment;
    private final ListMultimap<Metric, Collector.MetricFamilySamples.Sample> byMetric = ArrayListMultimap.create();

    MetricSamples(String environment) {
        this.environment = environment;
    }

    String getEnvironment() {
        return environment;
    }

    void addSample(Metric metric, double value, String... labelValues) {
        byMetric.put(metric, metric.createSample(Lists.asList(environment, labelValues), value));
    }

    List<Collector.MetricFamilySamples.Sample> getSamples(Metric metric) {
        return Collections.unmodifiableList(byMetric.containsKey(metric) ? byMetric.get(metric) : List.of());
    }
}
