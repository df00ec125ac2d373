package dev.sluice.server.metrics;

import dev.sluice.control.common.ServiceException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Collects the samples of one scrape. Sources are read concurrently, and one that fails or times out is omitted, since
 * a missing value is safer than a stale one.
 */
@Singleton
class MetricsCollector {
    private static final Logger LOG = Logger.getLogger(MetricsCollector.class);

    /** The timeout for reading one source. It is shorter than Prometheus's default scrape timeout of 10 s. */
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(3);

    /**
     * The number of threads that read sources. It is small, so that scrapes cannot exhaust the connection pool that
     * control changes also use.
     */
    private static final int READER_THREAD_COUNT = 6;

    private final ExecutorService executor = Executors.newFixedThreadPool(
            READER_THREAD_COUNT,
            Thread.ofPlatform().name("sluice-metrics-", 0).daemon().factory());

    /**
     * The latest read of each source, keyed by environment and source name. Concurrent scrapes share one read, so an
     * unresponsive store blocks only one thread per source.
     */
    private final Map<List<String>, CompletableFuture<Optional<MetricSamples>>> pendingReads =
            new ConcurrentHashMap<>();

    private final ReplicaMetrics replicaMetrics;
    private final SharedMetrics sharedMetrics;

    MetricsCollector(ReplicaMetrics replicaMetrics, SharedMetrics sharedMetrics) {
        this.replicaMetrics = replicaMetrics;
        this.sharedMetrics = sharedMetrics;
    }

    /** Collects the samples of {@code environments} without blocking the calling thread. */
    CompletableFuture<List<MetricSamples>> collectSamples(List<String> environments) {
        List<CompletableFuture<MetricSamples>> futures = new ArrayList<>();
        for (String environment : environments) {
            sharedMetrics
                    .getSources(environment)
                    .forEach((name, source) -> futures.add(readWithTimeout(environment, name, source)));
        }
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> Stream.concat(
                                environments.stream().map(this::collectReplicaSamples),
                                futures.stream().map(CompletableFuture::join))
                        .toList());
    }

    private MetricSamples collectReplicaSamples(String environment) {
        MetricSamples samples = new MetricSamples(environment);
        replicaMetrics.collectSamples(samples);
        return samples;
    }

    private CompletableFuture<MetricSamples> readWithTimeout(
            String environment, String name, Consumer<MetricSamples> source) {
        return pendingReads
                .compute(
                        List.of(environment, name),
                        (_, previous) -> previous != null && !previous.isDone()
                                ? previous
                                : CompletableFuture.supplyAsync(() -> readSource(environment, name, source), executor))
                .copy()
                .completeOnTimeout(Optional.empty(), READ_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .thenApply(read -> read.orElseGet(() -> {
                    MetricSamples down = new MetricSamples(environment);
                    down.addSample(Metric.SOURCE_UP, 0, name);
                    return down;
                }));
    }

    private static Optional<MetricSamples> readSource(String environment, String name, Consumer<MetricSamples> source) {
        MetricSamples samples = new MetricSamples(environment);
        try {
            source.accept(samples);
        } catch (ServiceException _) {
            return Optional.empty();
        } catch (RuntimeException exception) {
            LOG.errorf(exception, "The metrics of %s in %s could not be read", name, environment);
            return Optional.empty();
        }
        samples.addSample(Metric.SOURCE_UP, 1, name);
        return Optional.of(samples);
    }
}
