package dev.sluice.control.queues.sidekiq;

import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.storage.RedisScript;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import redis.clients.jedis.BuilderFactory;

/** Runs the steps of {@code extraction.lua} on one queue or on the dead set, under this replica's lease. */
final class ExtractionScript {
    /** The duration for which a replica can be idle before another replica can claim its extraction. */
    private static final Duration LEASE = Duration.ofSeconds(5);

    private static final String SCRIPT = RedisScript.loadSource(ExtractionScript.class, "deliver.lua")
            + RedisScript.loadSource(ExtractionScript.class, "extraction.lua");

    private final String leaseOwner = UUID.randomUUID().toString();
    private final RedisConnection connection;
    private final String source;

    ExtractionScript(RedisConnection connection, String source) {
        this.connection = connection;
        this.source = source;
    }

    static String toSource(BulkOperation operation) {
        return operation.verb().targetsDeadSet() ? "dead" : toSource(operation.queue());
    }

    static String toSource(String queue) {
        return "queue:" + queue;
    }

    /** Returns the key of the set of sources that have an extraction in progress. */
    static String getActiveSourcesKey(SidekiqAddress address) {
        return address.getKey("sluice:work");
    }

    String getSource() {
        return source;
    }

    /** Returns a key of this extraction, such as {@code sluice:kept:queue:mailers}. */
    String getKey(String keyType) {
        return connection.getAddress().getKey("sluice:" + keyType + ":" + source);
    }

    /** Runs a step and renews the lease. Throws {@code StoreUnavailableException} if another replica has the lease. */
    long runStep(String step, List<String> keys, Object... arguments) {
        return (long) evalStep(step, keys, arguments)
                .orElseThrow(() -> RedisErrorTranslator.createException(
                        connection.getAddress(), "was so slow that another replica has taken over"));
    }

    /** Runs a step that acquires the lease. Returns the extraction's state, or empty if the lease was not acquired. */
    Optional<Map<String, String>> acquireLease(String step, Object... arguments) {
        return evalStep(step, List.of(), arguments).map(BuilderFactory.STRING_MAP::build);
    }

    /** Evaluates {@code step} and returns its result, or empty if this replica does not hold the lease. */
    private Optional<Object> evalStep(String step, List<String> keys, Object[] arguments) {
        return connection.evalScript(
                SCRIPT,
                Stream.concat(Stream.of(getKey("state"), getActiveSourcesKey(connection.getAddress())), keys.stream())
                        .toList(),
                Stream.concat(Stream.of(step, leaseOwner, LEASE.toMillis()), Stream.of(arguments))
                        .toList());
    }
}
