package dev.sluice.sdk.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.flow.Quota;
import dev.sluice.core.wire.Upkeep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This process's permits and the updates that it has not sent to the server yet, in bounded memory. Thread-safe. */
final class PendingLeaseUpdates {
    private static final long QUOTA_USE_TTL_MILLIS = 10 * 60_000;

    /** The capacity of each update queue. If an update is discarded, its entry in Redis expires by its TTL. */
    private static final int MAX_PENDING = 100_000;

    private final String instance = UUID.randomUUID().toString();
    private final Map<String, Long> usedAtMillis = new HashMap<>();
    private final Set<Permit> held = new LinkedHashSet<>();
    private final Deque<Upkeep.Lease> released = new ArrayDeque<>();
    private final Deque<Upkeep.Sighting> jobs = new ArrayDeque<>();
    private final Deque<Upkeep.Freed> freed = new ArrayDeque<>();

    /** Records a use of the quota {@code name}, and returns whether it is the first. */
    synchronized boolean recordQuotaUse(String name, long nowMillis) {
        return (usedAtMillis.size() < Upkeep.MAX_ENTRIES || usedAtMillis.containsKey(name))
                && usedAtMillis.put(name, nowMillis) == null;
    }

    synchronized void trackPermit(Permit permit) {
        held.add(permit);
    }

    synchronized long countHeldPermits(Quota quota) {
        return held.stream().filter(permit -> permit.belongsTo(quota)).count();
    }

    /**
     * Queues the release of {@code permit}. {@code nowMillis} is null if no job ran under the permit, which then does
     * not count towards job durations.
     */
    synchronized void releasePermit(Permit permit, @Nullable Long nowMillis) {
        held.remove(permit);
        Upkeep.Lease lease = permit.toLease(requireNonNullElse(nowMillis, 0L));
        addIfNotFull(
                released,
                nowMillis == null ? new Upkeep.Lease(lease.quota(), lease.value(), lease.permit(), -1) : lease);
    }

    synchronized void addBacklogUpdate(Upkeep.Sighting job) {
        addIfNotFull(jobs, job);
    }

    synchronized void addKeyRelease(Upkeep.Freed key) {
        addIfNotFull(freed, key);
    }

    Upkeep buildKeyReleaseRequest(List<Upkeep.Freed> keys) {
        return new Upkeep(instance, List.of(), List.of(), List.of(), List.of(), keys);
    }

    /** Returns the requests that renew every permit and quota use. */
    synchronized List<Upkeep> buildRenewalRequests(long nowMillis) {
        usedAtMillis.values().removeIf(at -> nowMillis - at > QUOTA_USE_TTL_MILLIS);
        held.stream()
                .filter(permit -> permit.isAbandoned(nowMillis))
                .toList()
                .forEach(permit -> releasePermit(permit, null));
        Deque<Upkeep.Lease> leases = held.stream()
                .map(permit -> permit.toLease(nowMillis))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<String> uses = List.copyOf(usedAtMillis.keySet());
        List<Upkeep> requests = new ArrayList<>();
        while (!leases.isEmpty() || (requests.isEmpty() && !uses.isEmpty())) {
            requests.add(new Upkeep(instance, uses, pollBatch(leases), List.of(), List.of(), List.of()));
        }
        return requests;
    }

    /** Removes as many pending updates as fit in one request. */
    synchronized Upkeep pollUpdates() {
        return new Upkeep(instance, List.of(), List.of(), pollBatch(released), pollBatch(jobs), pollBatch(freed));
    }

    synchronized boolean hasPendingUpdates() {
        return !released.isEmpty() || !jobs.isEmpty() || !freed.isEmpty();
    }

    /**
     * Requeues an update that was not delivered. Deferrals are discarded, since another process may have run the job.
     */
    synchronized void requeueUpdates(Upkeep update) {
        update.released().forEach(lease -> addIfNotFull(released, lease));
        update.jobs().forEach(job -> addIfNotFull(jobs, job));
        jobs.removeIf(Upkeep.Sighting::waiting);
        update.freed().forEach(key -> addIfNotFull(freed, key));
    }

    private static <T> void addIfNotFull(Deque<T> pending, T item) {
        if (pending.size() < MAX_PENDING) {
            pending.add(item);
        }
    }

    /** Removes a batch that fits the server's body size limit even with the longest names and keys. */
    private static <T> List<T> pollBatch(Deque<T> pending) {
        return Stream.generate(pending::remove)
                .limit(Math.min(pending.size(), Upkeep.MAX_ENTRIES / 5))
                .toList();
    }
}
