package dev.sluice.control.history;

import dev.sluice.control.storage.StoredJson;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Job counters broken down by part and by tenant. Low-volume names are evicted, so each sum is a lower bound. Not
 * thread-safe.
 *
 * <p>The parts of a queue are its workers, and the parts of a worker are its queues.
 */
public final class CounterBreakdown {

    /** When a map reaches this many names, only its highest-volume half is retained. */
    private static final int CAPACITY = 256;

    private record StoredBreakdown(Map<String, JobCounters> parts, Map<String, JobCounters> tenants) {}

    private Map<String, JobCounters> parts = new HashMap<>();
    private Map<Tenant, JobCounters> tenants = new HashMap<>();

    public Map<String, JobCounters> getParts() {
        return Collections.unmodifiableMap(parts);
    }

    public Map<Tenant, JobCounters> getTenants() {
        return Collections.unmodifiableMap(tenants);
    }

    public void addBreakdown(CounterBreakdown other, double weight) {
        other.parts.forEach((name, counters) -> addCounters(parts, name, counters, weight));
        other.tenants.forEach((tenant, counters) -> addCounters(tenants, tenant, counters, weight));
    }

    void addPart(String name, JobCounters counters) {
        addCounters(parts, name, counters, 1);
    }

    void addTenant(Tenant tenant, JobCounters counters) {
        addCounters(tenants, tenant, counters, 1);
    }

    int countNames() {
        return parts.size() + tenants.size();
    }

    /** Retains only the names that would be stored for a series of {@code kind}. */
    void trimToStoredSize(SeriesKey.Kind kind) {
        retainTop(kind.maxParts, kind.maxTenants);
    }

    void clear() {
        retainTop(0, 0);
    }

    /** Copies the top entries into new maps, because a {@code HashMap}'s table never shrinks. */
    private void retainTop(int maxParts, int maxTenants) {
        parts = new HashMap<>(selectTop(parts, maxParts));
        tenants = new HashMap<>(selectTop(tenants, maxTenants));
    }

    /** Returns the top entries in their stored JSON format, or null if the breakdown is empty. */
    @Nullable
    String toJson(SeriesKey.Kind kind) {
        if (parts.isEmpty() && tenants.isEmpty()) {
            return null;
        }
        StoredBreakdown stored = new StoredBreakdown(new TreeMap<>(), new TreeMap<>());
        selectTop(parts, kind.maxParts)
                .forEach((name, counters) -> stored.parts().put(name, counters.roundAll()));
        selectTop(tenants, kind.maxTenants)
                .forEach((tenant, counters) -> stored.tenants().put(tenant.toString(), counters.roundAll()));
        return StoredJson.serialize(stored);
    }

    void addJson(@Nullable String json) {
        if (json != null) {
            StoredBreakdown stored = StoredJson.deserialize(json, StoredBreakdown.class);
            stored.parts().forEach(this::addPart);
            stored.tenants().forEach((term, counters) -> {
                int separatorIndex = term.indexOf('=');
                addTenant(new Tenant(term.substring(0, separatorIndex), term.substring(separatorIndex + 1)), counters);
            });
        }
    }

    private static <K> void addCounters(Map<K, JobCounters> countersByKey, K key, JobCounters counters, double weight) {
        if (countersByKey.size() >= CAPACITY && !countersByKey.containsKey(key)) {
            countersByKey
                    .keySet()
                    .retainAll(selectTop(countersByKey, CAPACITY / 2).keySet());
        }
        countersByKey.put(key, countersByKey.getOrDefault(key, JobCounters.NONE).add(counters, weight));
    }

    /**
     * Returns the top {@code limit} entries, ranked by their share of the job count or of the total duration, whichever
     * is larger, because either can saturate a queue.
     */
    private static <K> Map<K, JobCounters> selectTop(Map<K, JobCounters> countersByKey, int limit) {
        if (countersByKey.size() <= limit) {
            return countersByKey;
        }
        double jobs = 1
                + countersByKey.values().stream()
                        .mapToDouble(JobCounters::estimateJobCount)
                        .sum();
        double millis = 1
                + countersByKey.values().stream()
                        .mapToDouble(JobCounters::durationMillis)
                        .sum();
        return countersByKey.entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> -Math.max(
                        entry.getValue().estimateJobCount() / jobs,
                        entry.getValue().durationMillis() / millis)))
                .limit(limit)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
