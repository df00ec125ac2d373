package dev.sluice.server.workers;

import com.google.common.base.Suppliers;
import dev.sluice.control.rules.VersionedRules;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Snapshot;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The serialized forms of one revision, created lazily and shared by all responses and streams. */
final class SerializedRules {
    private static final String EVENT_TERMINATOR = "\n\n";

    private final VersionedRules versionedRules;
    private final Supplier<Buffer> snapshotEvent;
    private final Supplier<Buffer> controlledWorkers;
    private final Map<String, Buffer> changeEvents = new ConcurrentHashMap<>();

    SerializedRules(VersionedRules versionedRules) {
        this.versionedRules = versionedRules;
        snapshotEvent = Suppliers.memoize(
                () -> Buffer.buffer(formatEventHeader(Snapshot.EVENT, versionedRules.getRevisionText())
                        + StoredJson.serialize(versionedRules.toSnapshot())
                        + EVENT_TERMINATOR));
        controlledWorkers =
                Suppliers.memoize(() -> Buffer.buffer(StoredJson.serialize(ControlledWorkers.of(versionedRules))));
    }

    static Buffer encodeHeartbeatEvent(Heartbeat heartbeat) {
        return Buffer.buffer(
                "event: " + Heartbeat.EVENT + "\ndata: " + StoredJson.serialize(heartbeat) + EVENT_TERMINATOR);
    }

    String getRevision() {
        return versionedRules.getRevisionText();
    }

    /** Returns the snapshot's JSON, as a slice of the snapshot event. */
    Buffer getSnapshotJson() {
        Buffer event = snapshotEvent.get();
        return event.slice(
                formatEventHeader(Snapshot.EVENT, getRevision()).length(), event.length() - EVENT_TERMINATOR.length());
    }

    Buffer getControlledWorkersJson() {
        return controlledWorkers.get();
    }

    /**
     * Returns the events that update a stream from {@code revision} to this revision: the deltas if all are retained,
     * otherwise a snapshot.
     */
    List<Buffer> getEventsSince(String revision) {
        List<VersionedRules.RevisionDelta> steps = versionedRules.getDeltasSince(revision);
        return steps.isEmpty()
                ? List.of(snapshotEvent.get())
                : steps.stream().map(this::getChangeEvent).toList();
    }

    private Buffer getChangeEvent(VersionedRules.RevisionDelta step) {
        return changeEvents.computeIfAbsent(
                step.to(), id -> Buffer.buffer(formatEventHeader(Delta.EVENT, id) + step.json() + EVENT_TERMINATOR));
    }

    private static String formatEventHeader(String name, String id) {
        return "event: " + name + "\nid: " + id + "\ndata: ";
    }
}
