package dev.sluice.bench.decisions;

/** A flag library that is loaded with the {@link FlagCatalog}. */
interface FlagLibrary extends AutoCloseable {
    /**
     * Creates a thread's decision function. Per-worker setup, such as building flag names, happens here and is not
     * measured.
     */
    JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread);

    @Override
    default void close() {}
}
