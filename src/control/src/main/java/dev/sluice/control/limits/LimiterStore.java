package dev.sluice.control.limits;

import com.google.common.hash.Hashing;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.storage.RedisScript;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Stores the state of limits in Redis. Every key has a TTL, and the loss of any key is tolerated. */
@Singleton
class LimiterStore {
    /**
     * A job with no update for this long stops counting against {@code maxBacklog}, because it may have been deleted.
     */
    static final long BACKLOG_TTL_MILLIS = 30 * 60_000;

    private static final Duration REDIS_TIMEOUT = Duration.ofSeconds(1);

    private final Redis redis;

    LimiterStore(Redis redis) {
        this.redis = redis;
    }

    /** Executes {@code script}. Fails with a {@link StoreUnavailableException} if Redis is unavailable or times out. */
    Uni<Response> executeScript(RedisScript script, List<String> keys, Object... arguments) {
        return script.execute(redis, keys, arguments)
                .ifNoItem()
                .after(REDIS_TIMEOUT)
                .fail()
                .onFailure()
                .transform(cause -> new StoreUnavailableException(
                        "Redis does not answer, so limits and unique keys cannot be checked.", cause));
    }

    /**
     * Returns a Redis key. A newline separates {@code name} from {@code value} unambiguously, because no name contains
     * one.
     */
    static String buildKey(String environment, String keyType, String name, String value) {
        return "sluice:flow:{" + environment + "}:" + keyType + ":" + name + "\n" + value;
    }

    /** Returns the Redis keys of a backlog's two sorted sets: jobs with an id, and jobs without one. */
    static List<String> buildBacklogKeys(String environment, LimitState.StoredLimit storedLimit, String value) {
        String name = storedLimit.limit().worker() + "@" + storedLimit.countedSinceMillis();
        return List.of(buildKey(environment, "backlog", name, value), buildKey(environment, "unnamed", name, value));
    }

    static String buildUniqueKey(String environment, String worker, String key) {
        return buildKey(
                environment,
                "unique",
                Hashing.sha256()
                        .newHasher()
                        .putInt(worker.length())
                        .putUnencodedChars(worker)
                        .putUnencodedChars(key)
                        .hash()
                        .toString(),
                "");
    }
}
