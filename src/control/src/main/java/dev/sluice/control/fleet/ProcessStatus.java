package dev.sluice.control.fleet;

import java.time.Instant;

/**
 * The last reported state of a process.
 *
 * @param revision the number of the revision that it uses, or -1 if this server does not know that revision
 * @param current whether {@code revision} is the latest
 * @param inTouch whether it has reported within the connection timeout
 * @param ran the number of run decisions since the process started
 * @param deferred the number of defer decisions in the same period
 * @param dropped the number of drop decisions in the same period
 */
public record ProcessStatus(
        String name,
        String instance,
        long revision,
        boolean current,
        boolean inTouch,
        Instant seenAt,
        long ran,
        long deferred,
        long dropped) {}
