package dev.sluice.server.console;

import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import java.util.stream.Stream;

/**
 * The worker or queue that a control applies to.
 *
 * @param page {@code worker} or {@code queue}; empty if the control applies to neither
 */
public record ControlTarget(String page, String name) {

    static ControlTarget ofWorker(String name) {
        return new ControlTarget("worker", name);
    }

    static ControlTarget ofQueue(String name) {
        return new ControlTarget("queue", name);
    }

    /** Returns the names under which the audit log records changes to this target. */
    Stream<String> streamAuditNames() {
        Stream<FlagKind> flagKinds = equals(ofWorker(name)) ? Stream.of(FlagKind.RUN, FlagKind.DROP) : Stream.empty();
        return Stream.concat(Stream.of(name), flagKinds.map(kind -> new FlagName(kind, name).toString()));
    }
}
