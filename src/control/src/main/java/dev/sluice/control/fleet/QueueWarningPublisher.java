package dev.sluice.control.fleet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.control.common.TextUtils;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.Report;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jboss.logging.Logger;

/** Publishes the queue warnings that processes report, deduplicated across processes. Never blocks. */
@Singleton
public class QueueWarningPublisher {
    private static final Logger LOG = Logger.getLogger(QueueWarningPublisher.class);

    /**
     * How long a duplicate warning is suppressed: slightly less than the one-hour interval at which a process repeats a
     * warning.
     */
    private static final Duration DEDUPLICATION_WINDOW = Duration.ofMinutes(55);

    /**
     * The maximum number of warnings per environment and deduplication window, so that a client with a worker token
     * cannot flood the alert channel.
     */
    private static final int MAX_RECENT = 20;

    /** A CDI event for one queue warning, fired asynchronously. */
    public record QueueWarningEvent(String environment, String message) {}

    private final Map<String, Cache<String, Boolean>> recentByEnvironment = new HashMap<>();
    private final Event<QueueWarningEvent> events;

    QueueWarningPublisher(Event<QueueWarningEvent> events) {
        this.events = events;
    }

    void publishWarnings(String environment, Report report) {
        for (QueueCounts queue : report.queues()) {
            for (String text : queue.warnings()) {
                String message =
                        TextUtils.replaceUnprintable("Queue %s in %s: %s".formatted(queue.queue(), environment, text));
                if (markIfNew(environment, message)) {
                    LOG.warn(message);
                    events.fireAsync(new QueueWarningEvent(environment, message));
                }
            }
        }
    }

    private synchronized boolean markIfNew(String environment, String message) {
        Cache<String, Boolean> recent = recentByEnvironment.computeIfAbsent(
                environment,
                _ -> CacheBuilder.newBuilder()
                        .expireAfterWrite(DEDUPLICATION_WINDOW)
                        .build());
        recent.cleanUp();
        return recent.size() < MAX_RECENT && recent.asMap().putIfAbsent(message, true) == null;
    }
}
