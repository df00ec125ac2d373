package dev.sluice.bench.decisions;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import dev.sluice.sdk.Decision;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The public client, connected to the server, with counting and reporting enabled as in production. */
record SluiceLibrary(Sluice sluice) implements FlagLibrary {
    @Override
    public JobDecisionFunction createDecisionFunction(DecisionWorkload load, int thread) {
        Sluice client = sluice;
        String worker = load == DecisionWorkload.NAME_PER_THREAD ? FlagCatalog.getHeldWorkerName(thread) : load.worker;
        return switch (load) {
            case NO_FLAGS, RUN_FLAG_OFF, RUN_QUARTER, DROP_QUARTER, NAME_PER_THREAD ->
                jobId -> client.decide(worker, jobId).action();
            case STICKY_QUARTER -> createStickyFunction(client, worker);
            case WITH_DELAY -> createDelayFunction(client, worker);
            case MANY_NAMES -> createRotatingWorkerFunction(client);
        };
    }

    /** Reuses one attribute map for all jobs, so that only the client's allocations are measured. */
    private static JobDecisionFunction createStickyFunction(Sluice client, String worker) {
        Map<String, String> attributes = new HashMap<>();
        return jobId -> {
            attributes.put(FlagCatalog.STICKY_ATTRIBUTE, jobId);
            return client.decide(new Job(worker, jobId, null, attributes)).action();
        };
    }

    private static JobDecisionFunction createDelayFunction(Sluice client, String worker) {
        // Storing the delay prevents dead-code elimination.
        Duration[] delaySink = new Duration[1];
        return jobId -> {
            Decision decision = client.decide(worker, jobId);
            delaySink[0] = decision.delay();
            return decision.action();
        };
    }

    private static JobDecisionFunction createRotatingWorkerFunction(Sluice client) {
        String[] workers = IntStream.range(0, DecisionWorkload.WORKER_NAME_COUNT)
                .mapToObj(FlagCatalog::getHeldWorkerName)
                .toArray(String[]::new);
        return new JobDecisionFunction() {
            private int index;

            @Override
            public Action decideJob(String jobId) {
                index = index + 1 == workers.length ? 0 : index + 1;
                return client.decide(workers[index], jobId).action();
            }
        };
    }

    @Override
    public void close() {
        sluice.close();
    }
}
