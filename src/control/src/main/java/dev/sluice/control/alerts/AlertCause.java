package dev.sluice.control.alerts;

import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.queues.DeadSetService;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data that explains a firing alert. {@link AlertCauseFormatter} converts it to text. */
public sealed interface AlertCause {

    /** No diagnostic data exists beyond the alert's summary. */
    record None() implements AlertCause {}

    /** The diagnosis failed. {@code error} is a message that is safe to show, or null if the failure was only logged. */
    record DiagnosisFailure(@Nullable String error) implements AlertCause {}

    /** The diagnosis of a queue. {@code topWorker} is set only if the diagnosis found no problem and jobs were sampled. */
    record QueueDiagnosis(Diagnosis diagnosis, @Nullable TopWorker topWorker) implements AlertCause {}

    /** The most frequent worker in a sample of a queue's newest jobs. */
    record TopWorker(String worker, long jobCount, int sampleSize) {}

    /** The dead jobs grouped by worker and error, largest group first. */
    record DeadJobs(List<DeadSetService.ErrorGroup> groups) implements AlertCause {}

    /** The advice of the memory report, and the diagnosis of the largest memory consumer if that is a queue. */
    record MemoryPressure(List<String> advice, @Nullable QueueDiagnosis largestQueue) implements AlertCause {}

    /** An unavailable store. */
    record StoreOutage(MonitoredStore store) implements AlertCause {}

    /** The processes that are disconnected at {@code observedAt}, out of {@code totalCount} in the registry. */
    record DisconnectedProcesses(List<ProcessStatus> processes, int totalCount, Instant observedAt)
            implements AlertCause {}

    /** The diversion of {@code queue} by {@code attribute} has a {@code target} that no process consumes. */
    record UnconsumedTarget(String queue, String target, String attribute) implements AlertCause {}
}
