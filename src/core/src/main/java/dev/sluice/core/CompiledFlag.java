package dev.sluice.core;

import dev.sluice.core.flow.JobAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A flag in a form that can be evaluated without allocation. */
public final class CompiledFlag {
    private final Flag source;
    private final FlagKind kind;
    private final FlagValue absentValue;
    private final @Nullable FlagGate base;
    private final @Nullable OverrideIndex overrides;
    private final ActorHash hash;

    /** Only a drop flag expires by the process's own clock. A hold expires on the server, so it survives an outage. */
    private final boolean expiresLocally;

    public CompiledFlag(Flag flag) {
        List<FlagGate> scoped = flag.listOverrides();
        source = flag;
        kind = flag.parseName().kind();
        absentValue = kind.getDefaultValue();
        base = flag.findGate(Map.of());
        overrides = scoped.isEmpty() ? null : new OverrideIndex(scoped);
        hash = new ActorHash(flag.name());
        expiresLocally = kind == FlagKind.DROP && flag.gates().stream().anyMatch(gate -> gate.expiry() != null);
    }

    Flag getSource() {
        return source;
    }

    /** Returns whether the flag has {@code value} for every job at this revision. */
    boolean isAlways(FlagValue value) {
        return overrides == null && !expiresLocally && resolveValue(Map.of()).equals(value);
    }

    /** Returns whether the flag is on for one execution of a job. */
    boolean isOnForJob(
            @Nullable String jobId, @Nullable String queue, Map<String, String> attributes, RuleFreshness freshness) {
        FlagValue value = resolveValue(queue, attributes, freshness);
        if (!value.hasPercentage()) {
            return value.enablesAll();
        }
        if (value.sticky() != null) {
            return includesActor(JobAttributes.getValue(value.sticky(), queue, attributes), value);
        }
        // A random number lets a deferred job run on a later execution, but would eventually drop every job that is
        // retried. A drop flag therefore hashes jobId.
        return includesActor(kind == FlagKind.DROP ? jobId : null, value);
    }

    /**
     * Returns whether the flag is on for {@code actor}, or for the value of the sticky attribute if the flag has one.
     */
    boolean isOnForActor(@Nullable String actor, Map<String, String> attributes, RuleFreshness freshness) {
        FlagValue value = resolveValue(null, attributes, freshness);
        if (!value.hasPercentage()) {
            return value.enablesAll();
        }
        String sticky = value.sticky() == null ? null : attributes.get(value.sticky());
        return includesActor(sticky == null ? actor : sticky, value);
    }

    /** Returns the value for a job with exactly these {@code attributes}, ignoring expiries. */
    public FlagValue resolveValue(Map<String, String> attributes) {
        return resolveValueAt(null, attributes, Long.MIN_VALUE);
    }

    private FlagValue resolveValue(@Nullable String queue, Map<String, String> attributes, RuleFreshness freshness) {
        return resolveValueAt(queue, attributes, expiresLocally ? freshness.getServerTimeMillis() : Long.MIN_VALUE);
    }

    private FlagValue resolveValueAt(@Nullable String queue, Map<String, String> attributes, long nowMillis) {
        FlagValue value = overrides == null ? null : overrides.findValue(queue, attributes, nowMillis);
        if (value == null && base != null) {
            value = base.resolveValueAt(nowMillis);
        }
        return value == null ? absentValue : value;
    }

    /**
     * Returns whether the percentage in {@code value} includes {@code actor}. If {@code actor} is null or empty, a run
     * flag uses a random number and any other flag is off.
     */
    private boolean includesActor(@Nullable String actor, FlagValue value) {
        if (actor != null && !actor.isEmpty()) {
            return hash.includesActor(actor, value.percent());
        }
        return kind == FlagKind.RUN && ThreadLocalRandom.current().nextInt(ActorHash.SCALE) < value.percent() * 1000;
    }

    /** Returns whether the flag may be enforced. A drop flag requires confirmed rules and must not be suspended. */
    boolean isEnforceable(RuleFreshness freshness) {
        return kind != FlagKind.DROP || (!source.suspended() && freshness.isConfirmed());
    }
}
