package dev.sluice.control.limits;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Quota;
import dev.sluice.core.wire.PermitAnswer;
import dev.sluice.core.wire.PermitRequest;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grants permits under quotas that all processes share. A request waits for its start time on a timer, without blocking
 * a thread.
 */
@Singleton
public class PermitService {
    private static final RedisScript ACQUIRE_SCRIPT = new RedisScript(PermitService.class, "take.lua");
    private static final RedisScript RESERVATIONS_SCRIPT = new RedisScript(PermitService.class, "line.lua");

    /**
     * If a job's reservation would exceed the maximum deferral of five minutes, the job is deferred by a random delay
     * between this value and twice this value.
     */
    private static final long MIN_OVERFLOW_DELAY_MILLIS = 150_000;

    private final LimiterStore store;
    private final RuleCache ruleCache;
    private final Vertx vertx;
    private final Intervals intervals;

    PermitService(LimiterStore store, RuleCache ruleCache, Vertx vertx, Intervals intervals) {
        this.store = store;
        this.ruleCache = ruleCache;
        this.vertx = vertx;
        this.intervals = intervals;
    }

    /** Handles a permit request from a process. Grants the permit immediately if its quota no longer exists. */
    public Uni<PermitAnswer> acquirePermit(String environment, @Nullable PermitRequest request) {
        if (request == null || request.quota() == null || request.permit() == null) {
            throw RequestRejectedException.invalid("A request for a permit needs quota and permit.");
        }
        Quota quota = ruleCache
                .getCurrentRules(environment)
                .getRules()
                .getFlowRules()
                .findQuota(request.quota(), JobAttributes.toKey(request.value()));
        return quota == null
                ? Uni.createFrom().item(PermitAnswer.FREE)
                : acquirePermit(
                        environment,
                        quota,
                        JobAttributes.toKey(request.jobId()),
                        JobAttributes.toKey(request.permit()),
                        PermitRequest.PATIENCE_MILLIS);
    }

    public Uni<PermitAnswer> acquirePermit(
            String environment, Quota quota, String jobId, String permit, long maxWaitMillis) {
        return new PermitAcquisition(environment, quota, jobId, permit, maxWaitMillis).requestPermit();
    }

    /** Returns whether {@code quota} has a pending reservation, or had one in the last 30 s. Blocks. */
    public boolean hasRecentReservations(String environment, Quota quota) {
        return store.executeScript(
                                RESERVATIONS_SCRIPT,
                                List.of(LimiterStore.buildKey(environment, "state", quota.name(), quota.value())),
                                30_000)
                        .await()
                        .indefinitely()
                        .toInteger()
                == 1;
    }

    private final class PermitAcquisition {
        private final long startNanos = System.nanoTime();
        private final String environment;
        private final Quota quota;
        private final String jobId;
        private final String permit;
        private final long maxWaitMillis;

        PermitAcquisition(String environment, Quota quota, String jobId, String permit, long maxWaitMillis) {
            this.environment = environment;
            this.quota = quota;
            this.jobId = jobId;
            this.permit = permit;
            this.maxWaitMillis = maxWaitMillis;
        }

        Uni<PermitAnswer> requestPermit() {
            return store.executeScript(
                            ACQUIRE_SCRIPT,
                            Stream.of("state", "turns", "permits")
                                    .map(keyType ->
                                            LimiterStore.buildKey(environment, keyType, quota.name(), quota.value()))
                                    .toList(),
                            quota.rate() == null ? 0 : quota.rate().intervalMillis(),
                            requireNonNullElse(quota.concurrency(), 0),
                            jobId,
                            permit,
                            quota.inTurn(),
                            maxWaitMillis,
                            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos),
                            intervals.permitLease().toMillis())
                    .chain(this::handleReply);
        }

        private Uni<PermitAnswer> handleReply(Response reply) {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            long millis = reply.size() > 1 ? reply.get(1).toLong() : 0;
            return switch (reply.get(0).toString()) {
                case "start" ->
                    createDelay(millis)
                            .replaceWith(new PermitAnswer(true, 0, reply.get(2).toLong()));
                case "again" ->
                    createDelay(random.nextLong(millis / 2, millis + 1)).chain(this::requestPermit);
                case "far" ->
                    Uni.createFrom()
                            .item(new PermitAnswer(
                                    false, MIN_OVERFLOW_DELAY_MILLIS + random.nextLong(MIN_OVERFLOW_DELAY_MILLIS), 0));
                default -> Uni.createFrom().item(new PermitAnswer(false, millis, 0));
            };
        }

        private Uni<Void> createDelay(long millis) {
            return millis < 1
                    ? Uni.createFrom().voidItem()
                    : Uni.createFrom().emitter(emitter -> vertx.setTimer(millis, _ -> emitter.complete(null)));
        }
    }
}
