package dev.sluice.acceptance.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engines.quartz.SluiceQuartz;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.quartz.CronScheduleBuilder;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.listeners.SchedulerListenerSupport;
import org.quartz.simpl.RAMJobStore;
import org.quartz.spi.OperableTrigger;

/** Drives Quartz, with jobs that are not durable. A job's name is its key. */
public final class QuartzEngine extends JavaEngine {
    private static final AtomicBoolean REJECT_IN_MEMORY = new AtomicBoolean();
    private static final AtomicLong IN_MEMORY_REJECTIONS = new AtomicLong();

    private final AttemptRecorder attempts = new AttemptRecorder();
    private final List<String> deferred = new CopyOnWriteArrayList<>();
    private final List<String> vetoed = new CopyOnWriteArrayList<>();
    private final List<Scheduler> nodes = new ArrayList<>();
    private final WriteRejector writeRejector;

    @DisallowConcurrentExecution
    final class TargetJob implements Job {
        @Override
        public void execute(JobExecutionContext context) {
            attempts.performJob(context.getJobDetail().getKey().getName(), 1);
        }
    }

    final class BystanderJob implements Job {
        @Override
        public void execute(JobExecutionContext context) {
            new TargetJob().execute(context);
        }
    }

    /** A job store that rejects reschedules on demand. Quartz instantiates it by reflection, so its state is static. */
    public static final class RejectingJobStore extends RAMJobStore {
        @Override
        public boolean replaceTrigger(TriggerKey key, OperableTrigger trigger) throws JobPersistenceException {
            if (REJECT_IN_MEMORY.get()) {
                IN_MEMORY_REJECTIONS.incrementAndGet();
                throw new JobPersistenceException("rejected");
            }
            return super.replaceTrigger(key, trigger);
        }
    }

    private QuartzEngine(WriteRejector writeRejector) {
        this.writeRejector = writeRejector;
    }

    static QuartzEngine createInMemory() throws SchedulerException {
        IN_MEMORY_REJECTIONS.set(0);
        QuartzEngine engine = new QuartzEngine(null);
        engine.addNode("only", Map.of("jobStore.class", RejectingJobStore.class.getName()));
        return engine;
    }

    /** Creates a cluster of two nodes on {@code database}. */
    static QuartzEngine createClustered(DatabaseConfig database) throws IOException, SchedulerException {
        try (InputStream tables = Scheduler.class.getResourceAsStream("impl/jdbcjobstore/tables_postgres.sql")) {
            SqlRunner.execute(database, new String(tables.readAllBytes(), UTF_8));
        }
        QuartzEngine engine = new QuartzEngine(new WriteRejector(database, "insert", "qrtz_triggers", "true"));
        for (String node : List.of("a", "b")) {
            engine.addNode(
                    node,
                    Map.of(
                            "jobStore.class",
                            "org.quartz.impl.jdbcjobstore.JobStoreTX",
                            "jobStore.driverDelegateClass",
                            "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate",
                            "jobStore.isClustered",
                            "true",
                            "jobStore.clusterCheckinInterval",
                            "60000",
                            "jobStore.useProperties",
                            "true",
                            "jobStore.dataSource",
                            node,
                            "dataSource." + node + ".provider",
                            "hikaricp",
                            "dataSource." + node + ".driver",
                            "org.postgresql.Driver",
                            "dataSource." + node + ".URL",
                            database.getUrlWithCredentials()));
        }
        return engine;
    }

    @Override
    public boolean supports(EngineFeature feature) {
        return feature == EngineFeature.RECURRING_JOBS;
    }

    @Override
    public String getWorkerName(WorkerKind kind) {
        return getJobClass(kind).getName();
    }

    @Override
    void startConsumer(Sluice sluice) {
        nodes.forEach(node -> Unchecked.run(() -> {
            SluiceQuartz.install(node, sluice);
            node.start();
        }));
    }

    @Override
    public void enqueue(WorkerKind kind, String key, Map<String, String> attributes) {
        scheduleJob(
                kind,
                key,
                TriggerBuilder.newTrigger()
                        .usingJobData(new JobDataMap(attributes))
                        .build());
    }

    @Override
    public Admission.Answer offer(WorkerKind kind, String key, Unique unique) {
        return Unchecked.get(() -> SluiceQuartz.producer(nodes.get(0), producer)
                .schedule(
                        JobBuilder.newJob(getJobClass(kind)).withIdentity(key).build(),
                        TriggerBuilder.newTrigger().build(),
                        unique)
                .answer());
    }

    @Override
    public void releaseBlockedJobs() {
        attempts.releaseBlockedJobs();
    }

    @Override
    public List<String> listQueuedKeys() {
        throw new UnsupportedOperationException("Quartz defers under a pause");
    }

    @Override
    public void scheduleRecurring(WorkerKind kind, String key) {
        scheduleJob(
                kind,
                key,
                TriggerBuilder.newTrigger()
                        .withSchedule(CronScheduleBuilder.cronSchedule("* * * * * ?"))
                        .build());
    }

    @Override
    public List<Integer> listAttempts(String key) {
        return attempts.listAttempts(key);
    }

    @Override
    public int countDeferrals(String key) {
        return Collections.frequency(deferred, key);
    }

    @Override
    public int countDrops(String key) {
        return Collections.frequency(vetoed, key) - countDeferrals(key);
    }

    @Override
    public boolean isDiscarded(String key) {
        return false;
    }

    @Override
    public boolean isIdle() {
        return Unchecked.get(
                () -> nodes.get(0).getJobKeys(GroupMatcher.anyGroup()).isEmpty());
    }

    /**
     * Does nothing, so each deferred job waits for its full delay. Quartz counts no attempts, so no test needs many
     * deferrals.
     */
    @Override
    public void makeJobsDue() {}

    @Override
    public void setRejectReschedules(boolean reject) {
        if (writeRejector == null) {
            REJECT_IN_MEMORY.set(reject);
        } else {
            writeRejector.setEnabled(reject);
        }
    }

    @Override
    public long countRejectedReschedules() {
        return writeRejector == null ? IN_MEMORY_REJECTIONS.get() : writeRejector.countRejections();
    }

    @Override
    public void close() {
        releaseBlockedJobs();
        setRejectReschedules(false);
        nodes.forEach(node -> Unchecked.run(() -> node.shutdown(true)));
        super.close();
    }

    private void addNode(String id, Map<String, String> store) throws SchedulerException {
        Properties settings = new Properties();
        store.forEach((name, value) -> settings.put("org.quartz." + name, value));
        settings.put("org.quartz.scheduler.instanceId", id);
        settings.put("org.quartz.scheduler.idleWaitTime", "1000");
        settings.put("org.quartz.threadPool.threadCount", "2");
        Scheduler node = new StdSchedulerFactory(settings).getScheduler();
        // Cluster nodes share a scheduler name, for which the repository would return the same instance twice.
        SchedulerRepository.getInstance().remove(node.getSchedulerName());
        node.setJobFactory((fired, _) ->
                fired.getJobDetail().getJobClass() == TargetJob.class ? new TargetJob() : new BystanderJob());
        node.getListenerManager().addSchedulerListener(new SchedulerListenerSupport() {
            @Override
            public void jobScheduled(Trigger trigger) {
                if (trigger.getJobDataMap().containsKey(SluiceQuartz.SCHEDULED_AT)) {
                    deferred.add(trigger.getJobKey().getName());
                }
            }
        });
        node.getListenerManager().addJobListener(new JobListenerSupport() {
            @Override
            public String getName() {
                return "contract";
            }

            @Override
            public void jobExecutionVetoed(JobExecutionContext context) {
                vetoed.add(context.getJobDetail().getKey().getName());
            }
        });
        nodes.add(node);
    }

    private void scheduleJob(WorkerKind kind, String key, Trigger trigger) {
        Unchecked.get(() -> nodes.get(0)
                .scheduleJob(
                        JobBuilder.newJob(getJobClass(kind)).withIdentity(key).build(), trigger));
    }

    private static Class<? extends Job> getJobClass(WorkerKind kind) {
        return kind == WorkerKind.TARGET ? TargetJob.class : BystanderJob.class;
    }
}
