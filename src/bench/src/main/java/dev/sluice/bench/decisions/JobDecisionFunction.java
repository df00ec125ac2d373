package dev.sluice.bench.decisions;

import dev.sluice.core.Action;

/** Returns the action for a job by evaluating the drop flag, then the run flag. Each thread has its own instance. */
interface JobDecisionFunction {
    Action decideJob(String jobId);
}
