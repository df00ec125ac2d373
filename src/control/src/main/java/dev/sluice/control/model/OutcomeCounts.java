package dev.sluice.control.model;

/** The numbers of succeeded and failed jobs of a worker. */
public record OutcomeCounts(long succeeded, long failed) {
    public static final OutcomeCounts NONE = new OutcomeCounts(0, 0);

    public OutcomeCounts subtract(OutcomeCounts earlier) {
        return new OutcomeCounts(Math.max(0, succeeded - earlier.succeeded), Math.max(0, failed - earlier.failed));
    }

    public long countFinished() {
        return succeeded + failed;
    }
}
