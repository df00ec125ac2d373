package dev.sluice.control.queues.store;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.wire.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the jobs of a bulk operation. Terms are ANDed, and an empty list is ignored.
 *
 * @param classes the names to match against the class that the engine runs, even if that class is a wrapper
 * @param olderThanMillis the minimum job age at the time of the request
 */
public record JobFilter(
        List<String> workers,
        List<String> classes,
        List<String> ids,
        @Nullable Long olderThanMillis,
        JobScope scope) {
    private static final int MAX_VALUES = 1_000;

    public JobFilter {
        workers = validateValues("worker", workers);
        classes = validateValues("class", classes);
        ids = validateValues("job id", ids);
        if (olderThanMillis != null && olderThanMillis <= 0) {
            throw RequestRejectedException.invalid(
                    "The age must be greater than zero. Specify an age such as 7d, or select all jobs.");
        }
    }

    public boolean matchesAll() {
        return workers.isEmpty()
                && classes.isEmpty()
                && ids.isEmpty()
                && olderThanMillis == null
                && scope.matchesAllJobs();
    }

    /**
     * Returns the filter as a predicate, with ages relative to {@code nowMillis}. A job without a timestamp never
     * matches an age term.
     */
    public Predicate<StoredJob> toPredicate(long nowMillis) {
        List<Predicate<StoredJob>> terms = new ArrayList<>();
        addMembershipTerm(workers, StoredJob::worker, terms);
        addMembershipTerm(classes, StoredJob::className, terms);
        addMembershipTerm(ids, StoredJob::id, terms);
        scope.values().forEach((name, values) -> addMembershipTerm(values, job -> job.findAttribute(name), terms));
        if (olderThanMillis != null) {
            long cutoff = nowMillis - olderThanMillis;
            terms.add(job -> job.sinceMillis() > 0 && job.sinceMillis() <= cutoff);
        }
        return terms.stream().reduce(Predicate::and).orElse(_ -> true);
    }

    /** Returns the parsed filter as text, such as "worker=MailJob and user=alice,bob". */
    public String describe() {
        Map<String, List<String>> terms = new LinkedHashMap<>();
        terms.put("worker", workers);
        terms.put("class", classes);
        terms.put("jid", ids);
        Stream<String> listed = Stream.concat(
                        terms.entrySet().stream(), new TreeMap<>(scope.values()).entrySet().stream())
                .filter(term -> !term.getValue().isEmpty())
                .map(term -> term.getKey() + "=" + TextUtils.joinTruncated(term.getValue(), 10, ","));
        Stream<String> age = Stream.ofNullable(olderThanMillis)
                .map(millis -> "older than " + DurationFormat.format(Duration.ofMillis(millis)));
        return matchesAll() ? "none, so every job" : Stream.concat(listed, age).collect(Collectors.joining(" and "));
    }

    private static void addMembershipTerm(
            List<String> values, Function<StoredJob, @Nullable String> field, List<Predicate<StoredJob>> terms) {
        Set<String> acceptedValues = new HashSet<>(values);
        if (!acceptedValues.isEmpty()) {
            terms.add(job -> acceptedValues.contains(field.apply(job)));
        }
    }

    private static List<String> validateValues(String termName, List<String> values) {
        if (values.size() > MAX_VALUES) {
            throw RequestRejectedException.invalid(
                    "A filter names at most " + NumberFormats.formatCount(MAX_VALUES, termName) + ".");
        }
        return values.stream()
                .map(value -> TextUtils.requireSingleLine(
                        "The filter's " + termName, requireNonNullElse(value, ""), Report.MAX_NAME_LENGTH))
                .toList();
    }
}
