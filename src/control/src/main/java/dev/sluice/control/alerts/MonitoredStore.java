package dev.sluice.control.alerts;

import java.util.stream.Stream;

/** The stores whose availability the {@code store-unreachable} alert reports. */
public enum MonitoredStore {
    SIDEKIQ_REDIS("sidekiq"),
    SLUICE_REDIS("redis");

    private final String subject;

    MonitoredStore(String subject) {
        this.subject = subject;
    }

    /** Returns the store whose alert has {@code subject}. */
    public static MonitoredStore ofSubject(String subject) {
        return Stream.of(values())
                .filter(store -> store.subject.equals(subject))
                .findAny()
                .orElseThrow();
    }

    public String getSubject() {
        return subject;
    }
}
