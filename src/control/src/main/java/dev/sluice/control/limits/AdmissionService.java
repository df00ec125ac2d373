package dev.sluice.control.limits;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RateFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.control.storage.RedisScript;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import dev.sluice.core.flow.UniqueLockToken;
import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.AdmitRequest;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Determines whether a producer may enqueue a job, and resolves the job's queue. Never blocks. */
@Singleton
public class AdmissionService {
    private static final RedisScript ADMIT_SCRIPT = new RedisScript(AdmissionService.class, "admit.lua");

    private static final long MIN_DELAY_MILLIS = 1_000;
    private static final long MAX_DELAY_MILLIS = 30_000;

    private final LimiterStore store;
    private final RuleCache ruleCache;

    AdmissionService(LimiterStore store, RuleCache ruleCache) {
        this.store = store;
        this.ruleCache = ruleCache;
    }

    public Uni<AdmitAnswer> admitJob(String environment, String worker, AdmitRequest job) {
        VersionedRules versionedRules = ruleCache.getCurrentRules(environment);

        Map<String, String> attributes = requireNonNullElse(job.attributes(), Map.of());
        String queue = versionedRules.getRules().getFlowRules().resolveQueue(worker, job.queue(), attributes);
        LimitState.StoredLimit storedLimit = requireNonNullElse(
                versionedRules.getFlowStates().findLimit(worker), new LimitState.StoredLimit(Limit.none(worker), 0));
        Limit limit = storedLimit.limit();
        AdmitRequest.Unique unique = job.unique();
        UniqueLockToken lockToken = unique == null ? null : createLockToken(unique, job.id());
        String serializedToken = lockToken == null ? null : lockToken.toString();
        AdmitAnswer accepted =
                new AdmitAnswer(AdmitAnswer.ACCEPT, queue, 0, "no limit holds this job back", serializedToken, true);
        if (lockToken == null && !limit.boundsProducers()) {
            return Uni.createFrom().item(accepted);
        }
        String partitionValue = limit.valueOf(queue, attributes);
        List<String> keys = new ArrayList<>(List.of(
                LimiterStore.buildUniqueKey(environment, worker, lockToken == null ? "" : lockToken.key()),
                LimiterStore.buildKey(environment, "pace", worker + "@" + limit.enqueueRate(), partitionValue)));
        keys.addAll(LimiterStore.buildBacklogKeys(environment, storedLimit, partitionValue));
        Rate rate = limit.enqueueRate();
        return store.executeScript(
                        ADMIT_SCRIPT,
                        keys,
                        lockToken == null ? "" : lockToken.holder(),
                        unique == null ? 0 : unique.ttlMillis(),
                        rate == null ? 0 : rate.intervalMillis(),
                        rate == null ? 0 : rate.perMillis() - rate.intervalMillis(),
                        requireNonNullElse(limit.maxBacklog(), 0L),
                        JobAttributes.toKey(job.id()),
                        ThreadLocalRandom.current().nextLong(),
                        LimiterStore.BACKLOG_TTL_MILLIS)
                .map(reply -> parseAdmitReply(reply, limit, accepted))
                .onFailure(StoreUnavailableException.class)
                .recoverWithItem(exception ->
                        new AdmitAnswer(AdmitAnswer.ACCEPT, queue, 0, exception.getMessage(), serializedToken, false));
    }

    private static AdmitAnswer parseAdmitReply(Response reply, Limit limit, AdmitAnswer accepted) {
        String queue = accepted.queue();
        return switch (reply.get(0).toString()) {
            case "duplicate" ->
                new AdmitAnswer(AdmitAnswer.DUPLICATE, queue, 0, "another job has this unique key", null, true);
            case "fast" ->
                createSlowDownAnswer(
                        queue,
                        reply.get(1).toLong(),
                        "the enqueue rate is limited to " + RateFormat.formatRate(requireNonNull(limit.enqueueRate())));
            case "full" ->
                createSlowDownAnswer(
                        queue,
                        estimateBacklogDelayMillis(limit),
                        "the backlog is at its limit of "
                                + NumberFormats.formatCount(requireNonNull(limit.maxBacklog()), "job"));
            default -> accepted;
        };
    }

    private static AdmitAnswer createSlowDownAnswer(String queue, long delayMillis, String reason) {
        return new AdmitAnswer(AdmitAnswer.SLOW_DOWN, queue, delayMillis, reason, null, true);
    }

    /**
     * Returns the estimated time for a tenth of {@code maxBacklog} jobs to start at the limit's rate, clamped to
     * between 1 s and 30 s.
     */
    private static long estimateBacklogDelayMillis(Limit limit) {
        double millis =
                limit.rate() == null ? 0 : limit.rate().intervalMillis() * requireNonNull(limit.maxBacklog()) / 10;
        return Math.clamp((long) millis, MIN_DELAY_MILLIS, MAX_DELAY_MILLIS);
    }

    private static UniqueLockToken createLockToken(AdmitRequest.Unique unique, @Nullable String jobId) {
        String until = String.valueOf(unique.until()).strip().toLowerCase(Locale.ROOT);
        String holder = requireNonNullElse(
                unique.holder(), UniqueLockToken.of(true, jobId, "").holder());
        UniqueLockToken lockToken =
                UniqueLockToken.parse(until + ":" + holder + ":" + requireNonNullElse(unique.key(), ""));
        if (lockToken == null
                || !lockToken.key().equals(unique.key())
                || unique.ttlMillis() < 1_000
                || unique.ttlMillis() > UniqueLockToken.MAX_TTL_MILLIS) {
            throw RequestRejectedException.invalid(
                    "unique needs a key of 1 to %s characters, until as started or finished, and ttlMillis from 1 s to 30 days."
                            .formatted(NumberFormats.formatInteger(UniqueLockToken.MAX_KEY_LENGTH)));
        }
        return lockToken;
    }
}
