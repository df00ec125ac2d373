package dev.sluice.core;

/**
 * Reports whether the local rules were confirmed recently enough to drop jobs. Only drop flags query it, so other
 * decisions read no clock.
 */
public interface RuleFreshness {
    /** The time for which drops remain allowed after the rules were confirmed against PostgreSQL. */
    long WINDOW_MILLIS = 60_000;

    /** Returns whether the rules were confirmed against PostgreSQL within {@link #WINDOW_MILLIS}. */
    boolean isConfirmed();

    /** Returns the estimated epoch time on the server's clock, which determines when a drop flag expires. */
    long getServerTimeMillis();
}
