package dev.sluice.control.history;

import dev.sluice.control.common.ServiceException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.storage.LeaderElection;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Samples each environment's queue store once per bucket, on the leader. Records gauges and a sample of jobs. */
@Singleton
class QueueSamplingJob {

    private static final Logger LOG = Logger.getLogger(QueueSamplingJob.class);

    /**
     * Jobs are sampled only from this many of the largest queues, and only if the backlog is at least {@code
     * MIN_INSPECTED_BACKLOG}.
     */
    private static final int MAX_INSPECTED_QUEUES = 5;

    private static final int JOB_SAMPLE_SIZE = 20;
    private static final long MIN_INSPECTED_BACKLOG = 100;

    private final Set<String> failingEnvironments = ConcurrentHashMap.newKeySet();
    private final QueueStoreProvider queueStores;
    private final LeaderElection election;
    private final SampleRepository sampleRepository;
    private final TransactionRunner transactions;
    private final Clock clock;

    QueueSamplingJob(
            QueueStoreProvider queueStores,
            LeaderElection election,
            SampleRepository sampleRepository,
            TransactionRunner transactions,
            Clock clock) {
        this.queueStores = queueStores;
        this.election = election;
        this.sampleRepository = sampleRepository;
        this.transactions = transactions;
        this.clock = clock;
    }

    /**
     * Samples every environment. Runs may overlap, so that a hung store does not make other environments miss their
     * next bucket.
     */
    @Scheduled(cron = "${sluice.intervals.history-sample-cron}", skipExecutionIf = NotLeaderPredicate.class)
    void sampleEnvironments() {
        long bucketStart = Resolution.FINE.floorToBucket(clock.instant().getEpochSecond());
        queueStores.getEnvironments().stream()
                .sorted(Comparator.comparing(failingEnvironments::contains))
                .toList()
                .forEach(environment ->
                        transactions.runIgnoringOutage(() -> sampleEnvironment(environment, bucketStart)));
    }

    private void sampleEnvironment(String environment, long bucketStart) {
        LeaderElection.LeadershipTerm term = election.findCurrentTerm().orElse(null);
        if (term == null
                || transactions.callInTransaction(
                        () -> sampleRepository.hasQueueStoreSamples(environment, bucketStart))) {
            return;
        }
        Map<String, HistorySample> samples = readEnvironment(environment);
        if (!samples.isEmpty()) {
            election.runFenced(term, () -> sampleRepository.addQueueStoreSamples(environment, bucketStart, samples));
        }
    }

    /** Returns a sample for each queue, or none if the queue store is unavailable. Logs each outage once. */
    private Map<String, HistorySample> readEnvironment(String environment) {
        try {
            Map<String, HistorySample> samples = queueStores.withStore(environment, this::readSamples);
            failingEnvironments.remove(environment);
            return samples;
        } catch (ServiceException exception) {
            if (failingEnvironments.add(environment)) {
                LOG.warnf("Sampling queue sizes for the history failed: %s", exception.getMessage());
            }
            return Map.of();
        }
    }

    private Map<String, HistorySample> readSamples(QueueStore queueStore) {
        Map<String, Integer> consumerCounts = new HashMap<>();
        queueStore
                .listProcesses()
                .forEach(process -> Set.copyOf(process.queues())
                        .forEach(queue -> consumerCounts.merge(TextUtils.replaceUnprintable(queue), 1, Integer::sum)));
        // A queue that has never had a job appears only in the queue lists of its consumers.
        Map<String, QueueStore.QueueSize> queues = new HashMap<>();
        consumerCounts.keySet().forEach(name -> queues.put(name, new QueueStore.QueueSize(name, 0, 0)));
        queueStore.getQueueSizes().forEach(queue -> queues.put(queue.name(), queue));
        List<QueueStore.QueueSize> longestFirst = queues.values().stream()
                .filter(queue -> !queue.name().isBlank() && queue.name().length() <= Report.MAX_NAME_LENGTH)
                .sorted(Comparator.comparingLong(QueueStore.QueueSize::size)
                        .reversed()
                        .thenComparing(QueueStore.QueueSize::name))
                .limit(SeriesKey.Kind.QUEUE.maxNames)
                .toList();
        long now = clock.millis();
        Map<String, HistorySample> samples = new HashMap<>();
        for (QueueStore.QueueSize queue : longestFirst) {
            HistorySample sample = new HistorySample()
                    .add(new BucketMetrics(
                            JobCounters.NONE,
                            0,
                            new BucketMetrics.BacklogGauge(queue.size(), now),
                            new BucketMetrics.EngineGauges(
                                    queue.latencySeconds() * 1_000,
                                    consumerCounts.getOrDefault(queue.name(), 0),
                                    now)));
            sample.engine = ReportedEngine.of(Engine.SIDEKIQ);
            if (samples.size() < MAX_INSPECTED_QUEUES && queue.size() >= MIN_INSPECTED_BACKLOG) {
                queueStore.getNewestJobs(queue.name(), JOB_SAMPLE_SIZE).forEach(job -> addSampledJob(job, sample));
            }
            samples.put(queue.name(), sample);
        }
        return samples;
    }

    private static void addSampledJob(StoredJob job, HistorySample sample) {
        sample.add(new BucketMetrics(JobCounters.ONE_SAMPLED, 0, null, null));
        sample.breakdown.addPart(
                TextUtils.replaceUnprintable(TextUtils.truncate(job.worker(), Report.MAX_NAME_LENGTH)),
                JobCounters.ONE_SAMPLED);
        TenantCounts.ATTRIBUTES.stream()
                .flatMap(attribute -> Stream.ofNullable(job.findAttribute(attribute))
                        .filter(value -> !value.isBlank())
                        .map(value -> new Tenant(attribute, TextUtils.replaceUnprintable(value))))
                .findFirst()
                .filter(tenant -> tenant.value().length() <= TenantCounts.MAX_VALUE_LENGTH)
                .ifPresent(tenant -> sample.breakdown.addTenant(tenant, JobCounters.ONE_SAMPLED));
    }
}
