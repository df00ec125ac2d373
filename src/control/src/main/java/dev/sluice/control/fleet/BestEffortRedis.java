package dev.sluice.control.fleet;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Runs Redis calls whose failure is tolerated, because reported data is not essential. */
@Singleton
class BestEffortRedis {
    private static final Logger LOG = Logger.getLogger(BestEffortRedis.class);

    private final AtomicBoolean reachable = new AtomicBoolean(true);

    void runAsync(Uni<Response> call) {
        recoverWithLogging(call).subscribe().with(_ -> {});
    }

    /**
     * Passes the response of {@code call} to {@code callback}, or empty if the call fails or exceeds {@code timeout}.
     */
    void runAsync(Uni<Response> call, Duration timeout, Consumer<Optional<Response>> callback) {
        recoverWithLogging(call)
                .ifNoItem()
                .after(timeout)
                .recoverWithUni(Uni.createFrom().nullItem())
                .subscribe()
                .with(response -> callback.accept(Optional.ofNullable(response)));
    }

    /** Returns the response of {@code call}, or empty if it fails or does not complete by {@code deadlineNanos}. */
    Optional<Response> awaitResponse(Uni<Response> call, long deadlineNanos) {
        Duration remaining = Duration.ofNanos(deadlineNanos - System.nanoTime());
        return remaining.toMillis() < 1
                ? Optional.empty()
                : recoverWithLogging(call.ifNoItem().after(remaining).fail())
                        .await()
                        .asOptional()
                        .indefinitely();
    }

    /** Maps a failure of {@code call} to null. Logs each outage once. */
    private Uni<Response> recoverWithLogging(Uni<Response> call) {
        return call.invoke(() -> {
                    if (!reachable.getAndSet(true)) {
                        LOG.info("Redis is available again");
                    }
                })
                .onFailure()
                .invoke(failure -> {
                    if (reachable.getAndSet(false)) {
                        LOG.warnf("Redis is unavailable, so the propagation status of changes is unknown: %s", failure);
                    }
                })
                .onFailure()
                .recoverWithNull();
    }
}
