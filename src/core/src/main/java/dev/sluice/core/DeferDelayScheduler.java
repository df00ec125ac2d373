package dev.sluice.core;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Computes the delays of one worker's deferred jobs.
 *
 * <p>Each second of the next five minutes has capacity for {@value #PER_SECOND} jobs, and the earliest second is filled
 * first, so a small backlog becomes due soon and a large backlog at no more than that many jobs per second. When all
 * seconds are full, a job is assigned to the second with the fewest jobs, which keeps a backlog of any size and age
 * evenly distributed. Thread-safe.
 */
public final class DeferDelayScheduler {
    public static final int DEFAULT_MIN_DELAY_SECONDS = 3;

    static final int PER_SECOND = 100;
    static final int MAX_DELAY_SECONDS = 300;

    /** The number of jobs due in each future second; index 0 is {@link #currentSecond}. */
    private int[] dueCounts = new int[0];

    private long currentSecond;
    private final int minDelaySeconds;

    public DeferDelayScheduler() {
        this(DEFAULT_MIN_DELAY_SECONDS);
    }

    public DeferDelayScheduler(int minDelaySeconds) {
        this.minDelaySeconds = minDelaySeconds;
    }

    /**
     * Reserves a slot for one job.
     *
     * @param nowMillis the time on a monotonic clock
     * @return the delay in milliseconds
     */
    public synchronized long reserveSlot(long nowMillis) {
        advanceTo(Math.floorDiv(nowMillis, 1000));
        int selectedSecond = minDelaySeconds;
        for (int second = selectedSecond + 1;
                second < MAX_DELAY_SECONDS && dueCounts[selectedSecond] >= PER_SECOND;
                second++) {
            if (dueCounts[second] < dueCounts[selectedSecond]) {
                selectedSecond = second;
            }
        }
        dueCounts[selectedSecond]++;
        return selectedSecond * 1000L + ThreadLocalRandom.current().nextInt(1000) - Math.floorMod(nowMillis, 1000);
    }

    private void advanceTo(long second) {
        // Threads read the clock before they acquire the lock, so second may be slightly less than currentSecond.
        if (dueCounts.length > 0 && second <= currentSecond) {
            return;
        }
        int[] shifted = new int[MAX_DELAY_SECONDS];
        long elapsedSeconds = second - currentSecond;
        if (dueCounts.length > 0 && elapsedSeconds < MAX_DELAY_SECONDS) {
            System.arraycopy(dueCounts, (int) elapsedSeconds, shifted, 0, MAX_DELAY_SECONDS - (int) elapsedSeconds);
        }
        dueCounts = shifted;
        currentSecond = second;
    }
}
