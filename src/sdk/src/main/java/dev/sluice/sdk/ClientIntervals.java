package dev.sluice.sdk;

import dev.sluice.core.DeferDelayScheduler;

/** The intervals that Sluice's own tests shorten through system properties. The properties are not public API. */
final class ClientIntervals {
    static final int MIN_DEFER_SECONDS =
            Integer.getInteger("sluice.internal.minDeferSeconds", DeferDelayScheduler.DEFAULT_MIN_DELAY_SECONDS);

    static final long DEPTH_SAMPLE_MILLIS = Long.getLong("sluice.internal.depthSampleMillis", 10_000);

    private ClientIntervals() {}
}
