package dev.sluice.control.queues;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.sidekiq.RedisConnectionPool;
import dev.sluice.control.queues.sidekiq.SidekiqAddress;
import dev.sluice.control.queues.sidekiq.SidekiqQueueStore;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.core.wire.Report;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Opens an environment's {@link QueueStore}. A bulkhead limits concurrent use, so that an unresponsive store cannot
 * exhaust the threads that serve flags.
 */
@Singleton
public class QueueStoreProvider {
    private static final int MAX_CONCURRENT_CALLS = 8;
    private static final Duration ACQUIRE_TIMEOUT = Duration.ofSeconds(1);

    private final QueueSettings settings;
    private final Clock clock;
    private final Map<String, Semaphore> bulkheads = new ConcurrentHashMap<>();

    /**
     * The connection pools by address. Concurrent callers share one attempt to create a pool, which for a Sentinel
     * address blocks until a Sentinel responds.
     */
    private final LoadingCache<SidekiqAddress, RedisConnectionPool> pools =
            CacheBuilder.newBuilder().build(CacheLoader.from(RedisConnectionPool::new));

    QueueStoreProvider(QueueSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    /** Returns the environments that have a configured queue store. */
    public Set<String> getEnvironments() {
        return settings.sidekiq().keySet();
    }

    public <T> T withStore(String environment, Function<QueueStore, T> work) {
        SidekiqAddress address = settings.sidekiq().get(environment);
        if (address == null) {
            throw RequestRejectedException.conflict(
                    "No queue store is configured for %s. Set %s to the Redis that Sidekiq uses."
                            .formatted(environment, SidekiqAddress.getVariableName(environment, "URL")));
        }
        Semaphore bulkhead = bulkheads.computeIfAbsent(environment, _ -> new Semaphore(MAX_CONCURRENT_CALLS));
        if (!Uninterruptibles.tryAcquireUninterruptibly(bulkhead, ACQUIRE_TIMEOUT)) {
            throw new StoreUnavailableException(
                    "%d commands are running on the queues of %s, which is the limit. Try again when one has finished."
                            .formatted(MAX_CONCURRENT_CALLS, environment));
        }
        try (QueueStore store = new SidekiqQueueStore(getPool(address), clock)) {
            return work.apply(store);
        } finally {
            bulkhead.release();
        }
    }

    /** Returns the queue name parsed from {@code input}. Throws a 404 rejection if {@code store} has no such queue. */
    public static String requireExistingQueue(QueueStore store, String input) {
        String name = parseQueueName(input);
        Set<String> names = store.getQueueNames();
        if (!names.contains(name) && store.countJobs(JobLocation.QUEUE, name) == 0) {
            throw RequestRejectedException.notFound(
                    "There is no queue " + TextUtils.quote(name) + "." + TextUtils.formatSuggestion(name, names));
        }
        return name;
    }

    public static String parseQueueName(String input) {
        return TextUtils.requireSingleLine("The queue's name", input, Report.MAX_NAME_LENGTH);
    }

    @PreDestroy
    void closePools() {
        pools.asMap().values().forEach(RedisConnectionPool::close);
    }

    private RedisConnectionPool getPool(SidekiqAddress address) {
        try {
            return pools.getUnchecked(address);
        } catch (UncheckedExecutionException exception) {
            throw exception.getCause() instanceof StoreUnavailableException outage ? outage : exception;
        }
    }
}
