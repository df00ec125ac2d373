package dev.sluice.control.archive;

import com.google.common.collect.Sets;
import dev.sluice.control.common.NameSuggester;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.queues.store.JobMatcher;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.queues.store.TopKCounter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Computes the preview of a bulk operation without modifying any job. */
final class PreviewBuilder {
    private static final int MAX_LISTED_ATTRIBUTES = 30;

    private final QueueStore store;
    private final BulkOperation operation;
    private final ProgressListener progress;
    private final Set<String> attributesSeen = new TreeSet<>();
    private final Set<String> attributesMissing;

    PreviewBuilder(QueueStore store, BulkOperation operation, ProgressListener progress) {
        this.store = store;
        this.operation = operation;
        this.progress = progress;
        attributesMissing = new TreeSet<>(operation.filter().scope().values().keySet());
    }

    BulkOperationPreview buildPreview(String environment) {
        return scanLocations(environment, false).orElseThrow();
    }

    /** Returns the preview if no job matches, or empty as soon as one does. */
    Optional<BulkOperationPreview> buildPreviewIfNoMatch(String environment) {
        return scanLocations(environment, true);
    }

    private Optional<BulkOperationPreview> scanLocations(String environment, boolean stopAtFirstMatch) {
        JobMatcher included = new JobMatcher(operation, MatchStatistics.EMPTY);
        JobMatcher excluded = new JobMatcher(operation, MatchStatistics.EMPTY);
        Map<JobLocation, Long> matches = new HashMap<>();
        for (JobLocation location : operation.verb().targetsDeadSet()
                ? operation.listLocations()
                : List.of(JobLocation.QUEUE, JobLocation.SCHEDULED, JobLocation.RETRYING)) {
            JobMatcher matcher = operation.listLocations().contains(location) ? included : excluded;
            long previousMatchCount = matcher.getMatchedCount();
            scanLocation(location, job -> {
                if (!matcher.matchAndCount(location, job) && job != null && !attributesMissing.isEmpty()) {
                    recordAttributes(job);
                }
                return !(stopAtFirstMatch && included.getMatchedCount() > 0);
            });
            if (stopAtFirstMatch && included.getMatchedCount() > 0) {
                return Optional.empty();
            }
            matches.put(location, matcher.getMatchedCount() - previousMatchCount);
        }
        MatchStatistics statistics = included.getStatistics();
        if (statistics.seen() > 0 && statistics.matched() + excluded.getMatchedCount() == 0) {
            rejectUnknownAttribute();
        }
        return Optional.of(new BulkOperationPreview(
                environment,
                operation,
                statistics,
                matches.getOrDefault(JobLocation.SCHEDULED, 0L),
                matches.getOrDefault(JobLocation.RETRYING, 0L),
                buildWarnings(store, operation, statistics)));
    }

    static List<String> buildWarnings(QueueStore store, BulkOperation operation, MatchStatistics statistics) {
        List<String> warnings = new ArrayList<>();
        String target = operation.target();
        if (target != null
                && store.listProcesses().stream()
                        .noneMatch(process -> process.queues().contains(target))) {
            warnings.add("Warning: no running process reads the queue " + target + ", so jobs will wait there."
                    + TextUtils.formatSuggestion(
                            target, Sets.difference(store.getQueueNames(), Set.of(target, operation.queue()))));
        }
        List<String> knownWorkers =
                statistics.workers().stream().map(TopKCounter.NameCount::name).toList();
        operation.filter().workers().stream()
                .filter(worker -> !knownWorkers.contains(worker)
                        && statistics.matchedWorkers().stream()
                                .noneMatch(count -> count.name().equals(worker)))
                .limit(3)
                .forEach(worker -> NameSuggester.suggestWorker(worker, knownWorkers)
                        .ifPresent(suggestion ->
                                warnings.add("Warning: no job of %s matches. The nearest name there is %s."
                                        .formatted(worker, suggestion))));
        return warnings;
    }

    private void scanLocation(JobLocation location, QueueStore.JobVisitor visitor) {
        store.scanJobs(
                location,
                operation.queue(),
                progress.wrapVisitor(store.countJobs(location, operation.queue()), visitor));
    }

    private void recordAttributes(StoredJob job) {
        for (int i = 0; i < job.attributes().size(); i += 2) {
            String name = job.attributes().get(i);
            attributesMissing.remove(name);
            if (attributesSeen.size() < MAX_LISTED_ATTRIBUTES) {
                attributesSeen.add(TextUtils.replaceUnprintable(TextUtils.truncate(name, 64)));
            }
        }
    }

    /**
     * Rejects a filter attribute that is not in {@code WELL_KNOWN_ATTRIBUTES} and that no scanned job has, because it
     * is probably misspelled.
     */
    private void rejectUnknownAttribute() {
        attributesMissing.stream()
                .filter(name -> !JobScope.WELL_KNOWN_ATTRIBUTES.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw RequestRejectedException.invalid("No job in %s has an attribute %s. They have: %s."
                            .formatted(
                                    operation.describeSource(),
                                    name,
                                    attributesSeen.isEmpty() ? "none" : String.join(", ", attributesSeen)));
                });
    }
}
