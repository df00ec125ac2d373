package dev.sluice.acceptance.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The faults that the suite injects. */
enum Fault {
    KILL_SERVER,
    STOP_SERVER,
    FREEZE_SERVER,
    KILL_WORKER,
    FREEZE_WORKER,
    KILL_POSTGRES,
    FREEZE_POSTGRES,
    KILL_REDIS,
    FREEZE_REDIS,
    SWALLOW_TRAFFIC,
    CUT_TRAFFIC,
    DAMAGE_CACHE,
    SKEW_CLOCK,
    RESTORE_BACKUP,
    /** An outage that is longer than the freshness window of drops. */
    LONG_POSTGRES_OUTAGE;

    private static final int FAULTS_FOR_EACH_LONG_OUTAGE = 80;

    /** The faults that start a JVM, which takes many times as long as any other fault. */
    private static final List<Fault> SLOW =
            List.of(KILL_SERVER, STOP_SERVER, KILL_WORKER, DAMAGE_CACHE, RESTORE_BACKUP);

    /**
     * Returns {@code count} faults in shuffled rounds, so that a short run includes every fault except {@code
     * LONG_POSTGRES_OUTAGE}. Rounds after the first include each fault that is not in {@code SLOW} twice.
     */
    static List<Fault> createPlan(int count, Random random) {
        List<Fault> plan = new ArrayList<>();
        List<Fault> round = new ArrayList<>();
        while (plan.size() < count) {
            if (round.isEmpty()) {
                round.addAll(List.of(values()));
                round.remove(LONG_POSTGRES_OUTAGE);
                if (!plan.isEmpty()) {
                    round.addAll(round.stream()
                            .filter(fault -> !SLOW.contains(fault))
                            .toList());
                }
                Collections.shuffle(round, random);
            }
            plan.add((plan.size() + 1) % FAULTS_FOR_EACH_LONG_OUTAGE == 0 ? LONG_POSTGRES_OUTAGE : round.remove(0));
        }
        return plan;
    }
}
