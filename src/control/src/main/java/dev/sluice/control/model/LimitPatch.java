package dev.sluice.control.model;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RateFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.core.flow.Limit;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An unparsed partial update of a limit. A null field keeps its current value, and {@code off} removes it. */
public record LimitPatch(
        @Nullable String rate,
        @Nullable String concurrency,
        @Nullable String enqueueRate,
        @Nullable String maxBacklog,
        @Nullable String breaker,
        @Nullable String per) {
    private static final long MAX_CONCURRENCY = 100_000;

    /** Bounds {@code maxBacklog}, because each job in a backlog occupies one entry in Sluice's Redis. */
    private static final long MAX_BACKLOG = 1_000_000;

    private static final Set<String> OFF = Set.of("off", "none", "unlimited");

    /** Returns {@code current} with this patch applied, or null if no field remains. */
    @Nullable
    Limit applyTo(Limit current) {
        if (Stream.of(rate, concurrency, enqueueRate, maxBacklog, breaker, per).allMatch(Objects::isNull)) {
            throw RequestRejectedException.invalid(
                    "A limit needs a rate, a concurrency, an enqueue rate, a maximum backlog or a breaker.");
        }
        Limit limit = mergeInto(current);
        if (per != null && limit.per() != null && !hasBounds(limit)) {
            throw RequestRejectedException.invalid(
                    "Only a rate, a concurrency, an enqueue rate or a maximum backlog can be per %s, and %s would have none."
                            .formatted(limit.per(), limit.worker()));
        }
        return normalizeLimit(limit);
    }

    /** Applies this patch to the limit that an expiry will restore, without requiring a bound for {@code per}. */
    @Nullable
    Limit applyToRestoredLimit(Limit restored) {
        return normalizeLimit(mergeInto(restored));
    }

    /**
     * Returns a patch that removes the fields that this patch sets. {@code per} is removed only if no other field is
     * set.
     */
    LimitPatch toRemovalPatch() {
        boolean onlyPer =
                Stream.of(rate, concurrency, enqueueRate, maxBacklog, breaker).allMatch(Objects::isNull);
        return new LimitPatch(
                toOffIfSet(rate),
                toOffIfSet(concurrency),
                toOffIfSet(enqueueRate),
                toOffIfSet(maxBacklog),
                toOffIfSet(breaker),
                onlyPer ? toOffIfSet(per) : null);
    }

    private static @Nullable String toOffIfSet(@Nullable String input) {
        return input == null ? null : "off";
    }

    private Limit mergeInto(Limit current) {
        return new Limit(
                current.worker(),
                patchField(rate, current.rate(), text -> RateFormat.parseRate("The rate", text)),
                patchField(concurrency, current.concurrency(), text ->
                        (int) NumberFormats.parseLong("The concurrency", text, 1, MAX_CONCURRENCY)),
                patchField(enqueueRate, current.enqueueRate(), text -> RateFormat.parseRate("The enqueue rate", text)),
                patchField(
                        maxBacklog,
                        current.maxBacklog(),
                        text -> NumberFormats.parseLong("The maximum backlog", text, 1, MAX_BACKLOG)),
                patchField(breaker, current.breakerPercent(), LimitPatch::parseBreakerPercent),
                patchField(per, current.per(), JobScope::parseAttribute),
                current.breakerOpen() && breaker == null);
    }

    private static boolean hasBounds(Limit limit) {
        return limit.rate() != null || limit.concurrency() != null || limit.boundsProducers();
    }

    private static @Nullable Limit normalizeLimit(Limit limit) {
        if (hasBounds(limit)) {
            return limit;
        }
        return limit.breakerPercent() == null
                ? null
                : new Limit(limit.worker(), null, null, null, null, limit.breakerPercent(), null, limit.breakerOpen());
    }

    private static double parseBreakerPercent(String text) {
        double percent = NumberFormats.parsePercent(text);
        if (percent < 1 || (percent == 1 && !text.matches(".*[%％]\\s*"))) {
            throw RequestRejectedException.invalid(
                    "A breaker opens at 1% to 100% failures. For half of all jobs, give 50%.");
        }
        return percent;
    }

    private static <T> @Nullable T patchField(@Nullable String input, @Nullable T current, Function<String, T> parse) {
        if (input == null) {
            return current;
        }
        return OFF.contains(input.strip().toLowerCase(Locale.ROOT)) ? null : parse.apply(input);
    }
}
