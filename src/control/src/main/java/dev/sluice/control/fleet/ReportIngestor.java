package dev.sluice.control.fleet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.control.history.HistoryRecorder;
import dev.sluice.control.rules.RevisionStatus;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Ingests process reports without blocking on PostgreSQL or Redis. */
@Singleton
public class ReportIngestor {
    private final Cache<String, Long> lastBatches = CacheBuilder.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();
    private final ProcessRegistry processRegistry;
    private final RecentActivityStore activity;
    private final HistoryRecorder historyRecorder;
    private final WorkerCountBuffer countBuffer;
    private final QueueWarningPublisher warnings;
    private final RuleCache ruleCache;
    private final Clock clock;

    ReportIngestor(
            ProcessRegistry processRegistry,
            RecentActivityStore activity,
            HistoryRecorder historyRecorder,
            WorkerCountBuffer countBuffer,
            QueueWarningPublisher warnings,
            RuleCache ruleCache,
            Clock clock) {
        this.processRegistry = processRegistry;
        this.activity = activity;
        this.historyRecorder = historyRecorder;
        this.countBuffer = countBuffer;
        this.warnings = warnings;
        this.ruleCache = ruleCache;
        this.clock = clock;
    }

    /** Ingests {@code report} from a process whose revision has the given status, and returns the current heartbeat. */
    public Heartbeat ingestReport(String environment, Report report, RevisionStatus revisionStatus) {
        Long lastBatch = lastBatches.asMap().put(environment + " " + report.instance(), report.batch());
        boolean duplicate = Objects.equals(lastBatch, report.batch());
        List<WorkerCounts> newCounts = duplicate ? List.of() : report.counts();
        long now = clock.millis();
        processRegistry.recordReport(environment, report, revisionStatus.number(), newCounts, () -> {
            if (!duplicate) {
                activity.recordReport(environment, report);
                historyRecorder.recordReport(environment, report, now);
            }
        });
        newCounts.forEach(count -> countBuffer.addCounts(environment, count));
        if (!duplicate) {
            warnings.publishWarnings(environment, report);
        }
        return ruleCache.createHeartbeat(environment);
    }
}
