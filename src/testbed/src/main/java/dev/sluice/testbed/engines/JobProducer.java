package dev.sluice.testbed.engines;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;

/**
 * Enqueues jobs in an engine through its Sluice adapter.
 *
 * @param offer takes a job number, and returns whether the job was enqueued
 */
public record JobProducer(IntPredicate offer, Runnable onClose) implements AutoCloseable {
    static JobProducer of(ClientConfig config, BiFunction<Sluice, Integer, Admission> adapter) {
        Sluice sluice = config.connect();
        return new JobProducer(number -> adapter.apply(sluice, number).accepted(), sluice::close);
    }

    @Override
    public void close() {
        onClose.run();
    }
}
