package dev.sluice.control.limits;

import com.google.common.collect.Lists;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.wire.Upkeep;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;

/** Releases the unique keys and backlog entries of jobs that an operator has removed. */
@Singleton
public class RemovedJobCleanup {

    private static final Logger LOG = Logger.getLogger(RemovedJobCleanup.class);

    private final LeaseService leaseService;
    private final RuleCache ruleCache;

    RemovedJobCleanup(LeaseService leaseService, RuleCache ruleCache) {
        this.leaseService = leaseService;
        this.ruleCache = ruleCache;
    }

    /**
     * Releases the unique keys and backlog entries of {@code jobs}. Blocks. If Redis is unavailable, logs a warning
     * instead of failing, and they expire by their TTL.
     */
    public void releaseJobs(String environment, List<StoredJob> jobs) {
        CompiledFlowRules flowRules =
                ruleCache.getCurrentRules(environment).getRules().getFlowRules();
        try {
            Lists.partition(jobs, Upkeep.MAX_ENTRIES).forEach(batch -> releaseBatch(environment, flowRules, batch));
        } catch (StoreUnavailableException exception) {
            LOG.warnf(
                    "Removed jobs keep their unique keys and backlog entries until those expire: %s",
                    exception.getMessage());
        }
    }

    private void releaseBatch(String environment, CompiledFlowRules flowRules, List<StoredJob> jobs) {
        List<Upkeep.Sighting> backlogUpdates = new ArrayList<>();
        List<Upkeep.Freed> releasedKeys = new ArrayList<>();
        for (StoredJob job : jobs) {
            Limit limit = flowRules.findLimit(job.worker());
            if (limit != null && limit.maxBacklog() != null) {
                String value = limit.per() == null ? "" : JobAttributes.toKey(job.findAttribute(limit.per()));
                backlogUpdates.add(new Upkeep.Sighting(job.worker(), value, job.id(), false));
            }
            if (job.uniqueStamp() != null) {
                releasedKeys.add(new Upkeep.Freed(job.worker(), job.uniqueStamp()));
            }
        }
        if (!backlogUpdates.isEmpty() || !releasedKeys.isEmpty()) {
            leaseService
                    .applyJobUpdates(environment, backlogUpdates, releasedKeys)
                    .await()
                    .indefinitely();
        }
    }
}
