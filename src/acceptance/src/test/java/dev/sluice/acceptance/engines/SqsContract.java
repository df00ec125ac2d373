package dev.sluice.acceptance.engines;

import dev.sluice.testbed.engines.LocalSqs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

abstract class SqsContract extends EngineContract {
    private LocalSqs sqs;

    abstract boolean isFifo();

    @BeforeAll
    void startSqs() {
        sqs = new LocalSqs();
    }

    @AfterAll
    void stopSqs() {
        sqs.close();
    }

    /** Creates a queue with a redrive limit of 5 receives, which deferrals would exceed if they counted as receives. */
    @Override
    EngineDriver createEngine() {
        return new SqsEngine(sqs, isFifo(), 5);
    }
}
