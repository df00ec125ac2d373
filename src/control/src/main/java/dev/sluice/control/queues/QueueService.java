package dev.sluice.control.queues;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.RedisMemoryInfo;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.queues.store.TopKCounter;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Provides read-only views of an environment's queues. */
@Singleton
public class QueueService {
    private static final int MAX_WORKERS = 50;
    private static final int MAX_ATTRIBUTE_VALUES = 5;
    private static final int MAX_ATTRIBUTES = 32;

    /** One page of queues, and the sizes of the scheduled, retry and dead sets. */
    public record QueueOverview(
            String environment,
            List<QueueStore.QueueSize> items,
            @Nullable String next,
            long sizeThreshold,
            long scheduled,
            long retrying,
            long dead) {}

    /** An attribute's most frequent values. If {@code exact} is false, the counts are lower bounds. */
    public record AttributeCounts(String name, List<TopKCounter.NameCount> top, boolean exact) {}

    /** A queue's jobs by worker and attribute, and the number of its jobs in the scheduled and retry sets. */
    public record QueueContents(
            String environment,
            String queue,
            long jobs,
            long unreadable,
            List<TopKCounter.NameCount> workers,
            List<AttributeCounts> attributes,
            long scheduled,
            long retrying) {}

    /** The memory statistics of an environment's store, with recommendations. */
    public record MemoryReport(String environment, RedisMemoryInfo memory, List<String> advice) {}

    /** The engine's queues, processes and job totals. */
    public record EngineActivity(
            List<QueueStore.QueueSize> queues,
            List<QueueStore.EngineProcess> processes,
            QueueStore.JobTotals totals,
            long dead) {}

    private final EnvironmentRegistry environments;
    private final QueueStoreProvider queueStores;
    private final QueueSettings settings;

    QueueService(EnvironmentRegistry environments, QueueStoreProvider queueStores, QueueSettings settings) {
        this.environments = environments;
        this.queueStores = queueStores;
        this.settings = settings;
    }

    public QueueOverview listQueues(Caller caller, @Nullable String env, Page.Request request) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        return queueStores.withStore(environment, store -> {
            Page<QueueStore.QueueSize> page =
                    Page.paginate(store.getQueueSizes().stream(), request, QueueStore.QueueSize::name);
            return new QueueOverview(
                    environment,
                    page.items(),
                    page.next(),
                    settings.sizeThreshold(),
                    store.countJobs(JobLocation.SCHEDULED, ""),
                    store.countJobs(JobLocation.RETRYING, ""),
                    store.countJobs(JobLocation.DEAD, ""));
        });
    }

    public long getQueueSize(Caller caller, @Nullable String env, String queue) {
        return queueStores.withStore(
                environments.authorizeEnvironment(caller, Permission.READ, env),
                store -> store.countJobs(JobLocation.QUEUE, QueueStoreProvider.parseQueueName(queue)));
    }

    public QueueContents getQueueContents(
            Caller caller, @Nullable String env, String rawQueue, ProgressListener progress) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        return queueStores.withStore(environment, store -> {
            String queue = QueueStoreProvider.requireExistingQueue(store, rawQueue);
            CountingVisitor counter = new CountingVisitor();
            store.scanJobs(
                    JobLocation.QUEUE, queue, progress.wrapVisitor(store.countJobs(JobLocation.QUEUE, queue), counter));
            List<AttributeCounts> attributes = new TreeMap<>(counter.attributes)
                    .entrySet().stream()
                            .map(attribute -> new AttributeCounts(
                                    TextUtils.replaceUnprintable(attribute.getKey()),
                                    attribute.getValue().getTopCounts(MAX_ATTRIBUTE_VALUES),
                                    attribute.getValue().isExact()))
                            .toList();
            return new QueueContents(
                    environment,
                    queue,
                    counter.jobs,
                    counter.unreadable,
                    counter.workers.getTopCounts(MAX_WORKERS),
                    attributes,
                    countJobsOfQueue(store, JobLocation.SCHEDULED, queue, progress),
                    countJobsOfQueue(store, JobLocation.RETRYING, queue, progress));
        });
    }

    public MemoryReport getMemoryReport(Caller caller, @Nullable String env) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        RedisMemoryInfo memoryInfo = queueStores.withStore(environment, QueueStore::getMemoryInfo);
        return new MemoryReport(environment, memoryInfo, MemoryAdvisor.buildAdvice(memoryInfo));
    }

    public EngineActivity getEngineActivity(Caller caller, @Nullable String env) {
        return queueStores.withStore(
                environments.authorizeEnvironment(caller, Permission.READ, env),
                store -> new EngineActivity(
                        store.getQueueSizes(),
                        store.listProcesses(),
                        store.getJobTotals(),
                        store.countJobs(JobLocation.DEAD, "")));
    }

    private static long countJobsOfQueue(
            QueueStore store, JobLocation location, String queue, ProgressListener progress) {
        long[] count = {0};
        store.scanJobs(location, queue, progress.wrapVisitor(store.countJobs(location, queue), job -> {
            count[0] += job != null && job.queue().equals(queue) ? 1 : 0;
            return true;
        }));
        return count[0];
    }

    private static final class CountingVisitor implements QueueStore.JobVisitor {
        final TopKCounter workers = new TopKCounter();
        final Map<String, TopKCounter> attributes = new HashMap<>();
        long jobs;
        long unreadable;

        @Override
        public boolean visit(@Nullable StoredJob job) {
            jobs++;
            if (job == null) {
                unreadable++;
                return true;
            }
            workers.addCount(job.worker(), 1);
            for (int i = 0; i < job.attributes().size(); i += 2) {
                TopKCounter values = attributes.computeIfAbsent(
                        job.attributes().get(i), _ -> attributes.size() < MAX_ATTRIBUTES ? new TopKCounter() : null);
                if (values != null) {
                    values.addCount(job.attributes().get(i + 1), 1);
                }
            }
            return true;
        }
    }
}
