package dev.sluice.testbed.engines;

/** An engine's job store, initially empty, for the jobs of one worker. Jobs are identified by number. */
public interface EngineFixture extends AutoCloseable {
    /** The number of threads in each worker process. */
    int THREADS = 8;

    /** The line that a process prints once it is ready. */
    String READY_MESSAGE = "The scenario process is ready.";

    /** Returns the worker name that the adapter reports for the jobs. */
    String getWorkerName();

    /** Returns the address of the store, for {@link EngineType#startWorker}. */
    String getAddress();

    /** Enqueues the jobs numbered {@code from} (inclusive) to {@code to} (exclusive), bypassing Sluice. */
    void enqueueRange(int from, int to);

    JobProducer createProducer(ClientConfig config);

    /** Returns the maximum number of jobs that the engine itself loses when a worker process is killed. */
    default int getMaxJobsLostInCrash() {
        return 0;
    }

    @Override
    void close();
}
