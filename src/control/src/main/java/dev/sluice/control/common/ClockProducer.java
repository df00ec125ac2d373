package dev.sluice.control.common;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.ZoneOffset;

final class ClockProducer {
    private ClockProducer() {}

    /**
     * Returns a clock with millisecond precision, so that an instant survives a round trip through PostgreSQL or JSON.
     */
    @Produces
    @Singleton
    static Clock createClock() {
        return Clock.tickMillis(ZoneOffset.UTC);
    }
}
