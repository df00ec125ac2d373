package dev.sluice.acceptance.engines;

import org.jobrunr.jobs.context.JobContext;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.server.runner.ThreadLocalJobContext;

/** The two job classes of the contract. A job's name is its key. */
public final class JobRunrJobs {
    final AttemptRecorder attempts = new AttemptRecorder();

    public static final class ContractJobRequest implements JobRequest {
        private EngineDriver.WorkerKind kind;

        static ContractJobRequest of(EngineDriver.WorkerKind kind) {
            ContractJobRequest request = new ContractJobRequest();
            request.kind = kind;
            return request;
        }

        @Override
        public Class<? extends JobRequestHandler<ContractJobRequest>> getJobRequestHandler() {
            return kind == EngineDriver.WorkerKind.TARGET ? TargetJob.class : BystanderJob.class;
        }
    }

    public final class TargetJob implements JobRequestHandler<ContractJobRequest> {
        @Override
        public void run(ContractJobRequest request) {
            performJob(ThreadLocalJobContext.getJobContext());
        }
    }

    public final class BystanderJob implements JobRequestHandler<ContractJobRequest> {
        @Override
        public void run(ContractJobRequest request) {
            performJob(ThreadLocalJobContext.getJobContext());
        }
    }

    <T> T createHandler(Class<T> type) {
        return type.cast(type == TargetJob.class ? new TargetJob() : new BystanderJob());
    }

    private void performJob(JobContext job) {
        attempts.performJob(job.getJobName(), job.amountOfFailures() + 1);
    }
}
