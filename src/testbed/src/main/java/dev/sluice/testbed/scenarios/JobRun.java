package dev.sluice.testbed.scenarios;

import java.util.Arrays;
import java.util.List;

/**
 * One execution of a job's body.
 *
 * @param endMicros when it finished or its process was killed; {@link Long#MAX_VALUE} while it runs
 */
record JobRun(int number, long startMicros, long endMicros, boolean finished) {
    static final long SECOND_MICROS = 1_000_000;

    static long[] getSortedStarts(List<JobRun> runs) {
        return runs.stream().mapToLong(JobRun::startMicros).sorted().toArray();
    }

    static long[] getSortedEnds(List<JobRun> runs) {
        return runs.stream().mapToLong(JobRun::endMicros).sorted().toArray();
    }

    static int countFinishedJobs(List<JobRun> runs) {
        return (int) runs.stream()
                .filter(JobRun::finished)
                .mapToInt(JobRun::number)
                .distinct()
                .count();
    }

    /** Returns the maximum number of starts in any sliding window of one second. */
    static int computePeakRate(List<JobRun> runs) {
        long[] starts = getSortedStarts(runs);
        return computeMaxOverlap(
                starts,
                Arrays.stream(starts).map(start -> start + SECOND_MICROS).toArray());
    }

    static int computeMaxConcurrency(List<JobRun> runs) {
        return computeMaxOverlap(getSortedStarts(runs), getSortedEnds(runs));
    }

    /** Returns the maximum number of overlapping intervals. {@code starts} and {@code ends} must be sorted. */
    static int computeMaxOverlap(long[] starts, long[] ends) {
        return Arrays.stream(computeOverlaps(starts, ends)).max().orElse(0);
    }

    /** Returns the number of overlapping intervals immediately after each start. */
    static int[] computeOverlaps(long[] starts, long[] ends) {
        int[] overlaps = new int[starts.length];
        int endedCount = 0;
        for (int i = 0; i < starts.length; i++) {
            while (endedCount < ends.length && ends[endedCount] <= starts[i]) {
                endedCount++;
            }
            overlaps[i] = i + 1 - endedCount;
        }
        return overlaps;
    }
}
