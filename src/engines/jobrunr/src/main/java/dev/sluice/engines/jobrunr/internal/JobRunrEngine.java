package dev.sluice.engines.jobrunr.internal;

import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.EngineCapability;

/** The name and capabilities that this adapter's consumers and producers declare. */
public final class JobRunrEngine {
    public static final Engine ENGINE = Engine.of("jobrunr", "JobRunr", EngineCapability.STOP_FETCHING);

    private JobRunrEngine() {}
}
