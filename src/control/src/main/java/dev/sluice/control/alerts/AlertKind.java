package dev.sluice.control.alerts;

import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of alert. Their labels are stored in the database and appear in the API, settings and metrics. */
public enum AlertKind {
    QUEUE_SIZE("queue-size", true),
    QUEUE_LATENCY("queue-latency", true),
    DIVERSION_UNREAD("diversion-unread", true),
    DEAD_SET("dead-set", false),
    REDIS_MEMORY("redis-memory", false),
    PROCESSES_DISCONNECTED("workers-out-of-touch", false),
    STORE_UNREACHABLE("store-unreachable", false);

    private final String label;
    private final boolean queueSubject;

    AlertKind(String label, boolean queueSubject) {
        this.label = label;
        this.queueSubject = queueSubject;
    }

    static Optional<AlertKind> ofLabel(String label) {
        return Stream.of(values()).filter(kind -> kind.label.equals(label)).findAny();
    }

    public String getLabel() {
        return label;
    }

    /** Returns whether the subject of an alert of this kind is a queue name. */
    boolean hasQueueSubject() {
        return queueSubject;
    }
}
