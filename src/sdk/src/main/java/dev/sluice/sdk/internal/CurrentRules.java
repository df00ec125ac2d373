package dev.sluice.sdk.internal;

import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Snapshot;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The active rules, which both the stream and polling update.
 *
 * <p>Revisions are opaque, and a response from either source may be delayed. The server never returns rules older than
 * the revision in the request, so a response is applied only while that revision is still current.
 */
final class CurrentRules {
    private final Consumer<RulesRevision> onUpdate;
    private volatile @Nullable RulesRevision current;

    CurrentRules(Consumer<RulesRevision> onUpdate) {
        this.onUpdate = onUpdate;
    }

    /** Returns the revision of the rules that are already active, or null if there are none. */
    @Nullable
    String getRevision() {
        RulesRevision rules = current;
        return rules == null ? null : rules.revision();
    }

    /**
     * Applies {@code snapshot}, which must be no older than {@code requestRevision}, if that revision is still current.
     *
     * @return whether the snapshot's revision is now current
     */
    synchronized boolean applyUpdate(Snapshot snapshot, @Nullable String requestRevision) {
        if (!snapshot.revision().equals(getRevision()) && Objects.equals(requestRevision, getRevision())) {
            replaceRules(RulesRevision.of(snapshot));
        }
        return snapshot.revision().equals(getRevision());
    }

    /** Applies {@code delta} if it starts at the current revision, and returns whether its revision is now current. */
    synchronized boolean applyUpdate(Delta delta) {
        RulesRevision rules = current;
        if (rules != null && rules.revision().equals(delta.from())) {
            replaceRules(rules.withDelta(delta));
        }
        return delta.revision().equals(getRevision());
    }

    private void replaceRules(RulesRevision rules) {
        onUpdate.accept(rules);
        current = rules;
    }
}
