package dev.sluice.control.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.core.wire.EngineDetails;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import dev.sluice.core.wire.WorkerCounts;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Validates the structure and size limits of a report. */
public final class ReportValidator {
    private ReportValidator() {}

    /** Returns {@code report}, or rejects it if a required field is missing or a limit is exceeded. */
    public static Report validateReport(@Nullable Report report) {
        if (report == null || report.instance() == null || report.name() == null || report.counts() == null) {
            throw RequestRejectedException.invalid("Fields instance, name and counts are required in a report.");
        }
        TextUtils.requireSingleLine("The instance", report.instance(), Report.MAX_NAME_LENGTH);
        TextUtils.requireSingleLine("The name", report.name(), Report.MAX_NAME_LENGTH);
        if (report.counts().size() > Report.MAX_WORKERS) {
            throw RequestRejectedException.invalid(
                    "A report counts at most " + NumberFormats.formatCount(Report.MAX_WORKERS, "worker") + ".");
        }
        if (report.queues().size() > Report.MAX_QUEUES) {
            throw RequestRejectedException.invalid(
                    "A report has at most " + NumberFormats.formatCount(Report.MAX_QUEUES, "queue") + ".");
        }
        report.counts().forEach(ReportValidator::validateWorkerCounts);
        report.queues().forEach(ReportValidator::validateQueueCounts);
        if (report.queues().stream().mapToInt(queue -> queue.workers().size()).sum()
                > QueueWork.MAX_NAMED + Report.MAX_QUEUES) {
            throw RequestRejectedException.invalid("The queues of a report have at most "
                    + (QueueWork.MAX_NAMED + Report.MAX_QUEUES) + " entries of workers in all.");
        }
        return report;
    }

    private static void validateWorkerCounts(@Nullable WorkerCounts count) {
        if (count == null || count.worker() == null || count.worker().length() > Report.MAX_NAME_LENGTH) {
            throw RequestRejectedException.invalid(
                    "Each entry of counts requires a worker of at most " + Report.MAX_NAME_LENGTH + " characters.");
        }
        requireInRange(
                "A worker's counts",
                Report.MAX_COUNT,
                count.ran(),
                count.deferred(),
                count.dropped(),
                count.dropsDeferred(),
                count.succeeded(),
                count.failed(),
                count.paused(),
                count.limited(),
                count.diverted());
        requireInRange("A worker's durationMillis", Report.MAX_MILLIS, count.durationMillis());
    }

    private static void validateQueueCounts(@Nullable QueueCounts count) {
        if (count == null
                || count.queue() == null
                || count.queue().isBlank()
                || count.queue().length() > Report.MAX_NAME_LENGTH) {
            throw RequestRejectedException.invalid(
                    "Each entry of queues requires a queue of 1 to " + Report.MAX_NAME_LENGTH + " characters.");
        }
        requireInRange(
                "A queue's started and depth",
                Report.MAX_COUNT,
                count.started(),
                requireNonNullElse(count.depth(), 0L));
        if (count.warnings().size() > QueueCounts.MAX_WARNINGS
                || count.warnings().stream()
                        .anyMatch(text -> text == null || text.length() > QueueCounts.MAX_WARNING_LENGTH)) {
            throw RequestRejectedException.invalid(
                    "A queue has at most %d warnings, each a text of at most %d characters."
                            .formatted(QueueCounts.MAX_WARNINGS, QueueCounts.MAX_WARNING_LENGTH));
        }
        requireInRange("A queue's latencies", Report.MAX_MILLIS, count.latencyMillis(), count.maxLatencyMillis());
        requireInRange("A queue's spanMillis", Report.MAX_MILLIS, count.spanMillis());
        if (count.engine() != null && count.engine().length() > QueueCounts.MAX_ENGINE_LENGTH) {
            throw RequestRejectedException.invalid(
                    "A queue's engine has at most " + QueueCounts.MAX_ENGINE_LENGTH + " characters.");
        }
        if (count.engineDetails() != null) {
            validateEngineDetails(count.engine(), count.engineDetails());
        }
        count.workers().forEach(ReportValidator::validateQueueWork);
    }

    private static void validateEngineDetails(@Nullable String label, EngineDetails details) {
        if (label == null || details.title() == null || details.capabilities() == null) {
            throw RequestRejectedException.invalid(
                    "A queue with engineDetails requires engine, engineDetails.title and engineDetails.capabilities.");
        }
        TextUtils.requireSingleLine("A queue's engine", label, QueueCounts.MAX_ENGINE_LENGTH);
        TextUtils.requireSingleLine("A queue's engineDetails.title", details.title(), QueueCounts.MAX_ENGINE_LENGTH);
        if (details.capabilities().size() > EngineDetails.MAX_CAPABILITIES
                || details.capabilities().stream().anyMatch(Objects::isNull)) {
            throw RequestRejectedException.invalid("A queue's engineDetails.capabilities must be a list of at most "
                    + EngineDetails.MAX_CAPABILITIES + " strings.");
        }
    }

    private static void validateQueueWork(@Nullable QueueWork work) {
        if (work == null || work.worker() == null || work.worker().length() > Report.MAX_NAME_LENGTH) {
            throw RequestRejectedException.invalid("Each entry of a queue's workers requires a worker of at most "
                    + Report.MAX_NAME_LENGTH + " characters.");
        }
        requireInRange(
                "The counts of a queue's worker",
                Report.MAX_COUNT,
                work.enqueued(),
                work.started(),
                work.deferred(),
                work.dropped(),
                work.succeeded(),
                work.failed());
        requireInRange("The times of a queue's worker", Report.MAX_MILLIS, work.latencyMillis(), work.durationMillis());
        if (work.tenants().size() > QueueWork.MAX_TENANTS) {
            throw RequestRejectedException.invalid(
                    "A queue's worker has at most " + QueueWork.MAX_TENANTS + " tenants.");
        }
        work.tenants().forEach(ReportValidator::validateTenantCounts);
    }

    private static void validateTenantCounts(@Nullable TenantCounts tenant) {
        if (tenant == null
                || tenant.attribute() == null
                || !TenantCounts.ATTRIBUTES.contains(tenant.attribute())
                || tenant.value() == null
                || tenant.value().length() > TenantCounts.MAX_VALUE_LENGTH) {
            throw RequestRejectedException.invalid(
                    "Each tenant requires an attribute out of %s, and a value of at most %d characters."
                            .formatted(String.join(", ", TenantCounts.ATTRIBUTES), TenantCounts.MAX_VALUE_LENGTH));
        }
        requireInRange("A tenant's counts", Report.MAX_COUNT, tenant.enqueued(), tenant.started());
    }

    private static void requireInRange(String fieldDescription, long max, long... numbers) {
        if (LongStream.of(numbers).anyMatch(n -> n < 0 || n > max)) {
            throw RequestRejectedException.invalid(
                    fieldDescription + " must be from 0 to " + NumberFormats.formatInteger(max) + ".");
        }
    }
}
