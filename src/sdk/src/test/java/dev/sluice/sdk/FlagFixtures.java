package dev.sluice.sdk;

import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.wire.Snapshot;
import java.util.List;
import java.util.Map;

public final class FlagFixtures {
    private FlagFixtures() {}

    public static Flag createFlag(String name, double percent) {
        return new Flag(name, List.of(new FlagGate(Map.of(), new FlagValue(percent, null), null)), false);
    }

    public static Snapshot createSnapshot(String revision, Flag... flags) {
        return new Snapshot("production", revision, List.of(flags), Flow.NONE);
    }
}
