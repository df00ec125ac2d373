package dev.sluice.sdk;

/** The engine-specific write that {@link Sluice#enqueue} calls for an accepted job. */
@FunctionalInterface
public interface Enqueuer<E extends Exception> {
    /** Enqueues the job. Returns {@code accepted}, or a different result if the engine rejects or reroutes the job. */
    Admission enqueue(Admission accepted) throws E;
}
