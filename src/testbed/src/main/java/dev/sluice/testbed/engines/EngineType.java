package dev.sluice.testbed.engines;

import dev.sluice.sdk.Sluice;
import java.util.function.IntConsumer;

/** The job engines that a scenario can run on. */
public enum EngineType {
    DB_SCHEDULER("db-scheduler"),
    JOBRUNR("JobRunr"),
    SIDEKIQ("Sidekiq"),
    SQS("SQS"),
    SQS_FIFO("SQS FIFO");

    private final String title;

    EngineType(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }

    /** Starts the engine's job store. */
    public EngineFixture createFixture() {
        return switch (this) {
            case DB_SCHEDULER -> new DbSchedulerFixture();
            case JOBRUNR -> new JobRunrFixture();
            case SIDEKIQ -> new SidekiqEngineFixture();
            case SQS, SQS_FIFO -> new SqsFixture(this == SQS_FIFO);
        };
    }

    /** Starts consuming jobs in this process from the store at {@code address}. */
    public void startWorker(String address, Sluice sluice, IntConsumer job) {
        switch (this) {
            case DB_SCHEDULER -> DbSchedulerFixture.startWorker(address, sluice, job);
            case JOBRUNR -> JobRunrFixture.startWorker(address, sluice, job);
            case SIDEKIQ -> throw new IllegalStateException("Sidekiq jobs run in Ruby processes.");
            case SQS, SQS_FIFO -> SqsFixture.startWorker(address, sluice, job);
        }
    }
}
