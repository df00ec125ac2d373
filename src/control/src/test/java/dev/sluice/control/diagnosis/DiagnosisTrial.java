package dev.sluice.control.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One seeded case and its diagnosis.
 *
 * @param expectedCauses empty for a healthy case
 * @param onsetErrorSeconds the difference between the diagnosed and the true onset of an abrupt incident; otherwise
 *     null
 */
record DiagnosisTrial(
        long seed,
        Kind kind,
        List<IncidentInjector.ExpectedCause> expectedCauses,
        Diagnosis diagnosis,
        Long onsetErrorSeconds) {

    private static final long NEVER = Long.MAX_VALUE;

    /**
     * The latency at which an incident is detected. The diagnosis is requested up to eight minutes later, or hours
     * later in some multi-day cases.
     */
    private static final double DETECTION_LATENCY_SECONDS = 20;

    /** The kinds of test case, assigned to seeds round-robin. */
    enum Kind {
        WORKER_SURGE,
        BULK,
        TENANT_SURGE,
        NEW_WORKER,
        BROAD_SURGE,
        RETRY_STORM,
        SLOWER_JOBS,
        HUNG_JOBS,
        FEWER_WORKERS,
        NO_WORKERS,
        CONTROL,
        MIXED,
        HEALTHY_STEADY,
        HEALTHY_BATCHES,
        HEALTHY_ABSORBED,
        HEALTHY_IDLE,
        HEALTHY_RECOVERED;

        boolean isHealthy() {
            return name().startsWith("HEALTHY");
        }
    }

    /** Runs the case for {@code seed}. If the injected fault causes no incident, retries with a new random model. */
    static DiagnosisTrial runSeed(long seed) {
        SeededRandom random = new SeededRandom(seed);
        Kind kind = Kind.values()[(int) (seed % Kind.values().length)];
        return Stream.generate(() -> runAttempt(seed, kind, random))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }

    /**
     * Returns whether the cause, worker and tenant match. With two causes, both must be reported and one must be
     * primary.
     */
    boolean isCorrect() {
        if (expectedCauses.isEmpty()) {
            return diagnosis.cause() == Cause.HEALTHY;
        }
        String tenant = diagnosis.tenant() == null ? null : diagnosis.tenant().value();
        return expectedCauses.contains(
                        new IncidentInjector.ExpectedCause(diagnosis.cause(), diagnosis.worker(), tenant))
                && expectedCauses.stream()
                        .allMatch(expected -> expected.cause() == diagnosis.cause()
                                || diagnosis.contributing().contains(expected.cause()));
    }

    boolean hasFalseContributingCause() {
        return diagnosis.contributing().stream()
                .anyMatch(cause -> expectedCauses.stream().noneMatch(expected -> expected.cause() == cause));
    }

    private static Optional<DiagnosisTrial> runAttempt(long seed, Kind kind, SeededRandom random) {
        boolean multiDay = random.nextBoolean(0.04);
        boolean batches = kind == Kind.HEALTHY_BATCHES || random.nextBoolean(0.1);
        QueueModel model = new QueueModel(
                random, kind == Kind.BROAD_SURGE ? 3 : 1, kind == Kind.TENANT_SURGE || kind == Kind.MIXED, multiDay);
        long from = multiDay ? random.nextInt(24 * 3_600, 27 * 3_600) : random.nextInt(batches ? 900 : 180, 1_500);
        IncidentInjector injector = new IncidentInjector(
                model, random, from, NEVER, random.nextBoolean(0.65) ? 0 : random.nextUniform(10, 180));
        if (batches) {
            addBatches(model, random, from + 6 * 3_600);
        }
        if (random.nextBoolean(0.3)) {
            injector.addControlChange(ControlImpact.Type.OTHER, "new_checkout", from - random.nextInt(0, 60));
        }
        List<IncidentInjector.ExpectedCause> expectedCauses = injectIncident(kind, injector, random);
        QueueSimulation simulation = new QueueSimulation(model, random);
        long detailedFrom = from - 20;
        simulation.runUntil(() -> simulation.getSecond() >= from, detailedFrom);
        if (kind == Kind.HEALTHY_RECOVERED) {
            simulation.runUntil(
                    () -> simulation.getSecond() > from + 120 && simulation.getLatencySeconds() <= model.pollSeconds,
                    detailedFrom);
        } else if (!kind.isHealthy() && model.hold == null) {
            simulation.runUntil(
                    () -> simulation.getSecond() > from + 900
                            || simulation.getLatencySeconds() >= DETECTION_LATENCY_SECONDS + 2 * model.pollSeconds,
                    detailedFrom);
        }
        boolean hoursLater = multiDay && kind != Kind.BULK && random.nextBoolean(0.5);
        long diagnosedAt =
                simulation.getSecond() + (hoursLater ? random.nextInt(3_600, 5 * 3_600) : random.nextInt(40, 480));
        simulation.runUntil(() -> simulation.getSecond() >= diagnosedAt, hoursLater ? diagnosedAt - 60 : detailedFrom);
        if (!kind.isHealthy()
                && model.hold == null
                && simulation.getLatencySeconds() < DETECTION_LATENCY_SECONDS + 2 * model.pollSeconds) {
            return Optional.empty();
        }
        Diagnosis diagnosis = simulation.diagnoseQueue();
        boolean sudden = diagnosis.onset() != null && !kind.isHealthy() && injector.rampSeconds() == 0;
        return Optional.of(new DiagnosisTrial(
                seed,
                kind,
                expectedCauses,
                diagnosis,
                sudden
                        ? Long.valueOf(Math.abs(diagnosis.onset().getEpochSecond() - QueueSimulation.START - from))
                        : null));
    }

    private static List<IncidentInjector.ExpectedCause> injectIncident(
            Kind kind, IncidentInjector injector, SeededRandom random) {
        QueueModel model = injector.model();
        double saturationFactor = 1 / model.getUtilization((double) injector.from());
        double factor = saturationFactor * random.nextLogUniform(1.15, 3);
        switch (kind) {
            case HEALTHY_ABSORBED ->
                injector.injectCause(
                        pickCause(random, Cause.WORKER_SURGE, Cause.NEW_WORKER, Cause.BROAD_SURGE),
                        Math.max(1, saturationFactor * random.nextUniform(0.7, 0.85)));
            case HEALTHY_RECOVERED ->
                new IncidentInjector(model, random, injector.from(), injector.from() + random.nextInt(30, 120), 0)
                        .injectCause(
                                pickCause(random, Cause.WORKER_SURGE, Cause.BROAD_SURGE, Cause.FEWER_WORKERS), factor);
            case HEALTHY_IDLE -> injector.injectCause(Cause.BROAD_SURGE, random.nextBoolean(0.5) ? 0 : 0.02);
            default -> {}
        }
        return switch (kind) {
            case BULK -> List.of(injector.injectBulkEnqueue());
            case HUNG_JOBS -> List.of(injector.injectHungJobs());
            case NO_WORKERS -> List.of(injector.injectProcessLoss(0));
            case MIXED -> injectMixedCauses(injector, random, Math.max(1.6, Math.sqrt(factor)));
            default -> kind.isHealthy() ? List.of() : List.of(injector.injectCause(Cause.valueOf(kind.name()), factor));
        };
    }

    private static List<IncidentInjector.ExpectedCause> injectMixedCauses(
            IncidentInjector injector, SeededRandom random, double factorPerCause) {
        Cause surge = pickCause(random, Cause.WORKER_SURGE, Cause.TENANT_SURGE, Cause.NEW_WORKER);
        Cause throughputCause = pickCause(random, Cause.SLOWER_JOBS, Cause.FEWER_WORKERS);
        Cause other = throughputCause == Cause.SLOWER_JOBS && random.nextBoolean(0.4) ? Cause.FEWER_WORKERS : surge;
        IncidentInjector.ExpectedCause first =
                injector.injectCause(throughputCause, factorPerCause * random.nextUniform(1, 1.3));
        return List.of(first, injector.injectCause(other, factorPerCause * random.nextUniform(1, 1.3)));
    }

    /** Adds a batch every 3 to 5 minutes that raises latency by several seconds. */
    private static void addBatches(QueueModel model, SeededRandom random, long until) {
        QueueModel.JobSource report = new QueueModel.JobSource("Batch", 0, model.sources.get(0).meanSeconds, 0);
        int everySeconds = 60 * random.nextInt(3, 5);
        double jobs = random.nextUniform(5, 20) * model.getCapacity() / report.meanSeconds;
        for (long second = random.nextInt(0, everySeconds); second < until; second += everySeconds) {
            model.bulks.add(new QueueModel.BulkEnqueue(second, report, (int) (jobs * random.nextUniform(0.8, 1.2))));
        }
    }

    private static Cause pickCause(SeededRandom random, Cause... causes) {
        return causes[random.nextInt(0, causes.length - 1)];
    }
}
