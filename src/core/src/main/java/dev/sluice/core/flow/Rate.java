package dev.sluice.core.flow;

/** A number of evenly spaced jobs per period. */
public record Rate(long jobs, long perMillis) {
    public Rate {
        if (jobs < 1 || perMillis < 1) {
            throw new IllegalArgumentException("jobs and perMillis must both be at least 1");
        }
    }

    public static Rate perSecond(long jobs) {
        return new Rate(jobs, 1000);
    }

    public double intervalMillis() {
        return (double) perMillis / jobs;
    }

    public double jobsPerSecond() {
        return 1000 / intervalMillis();
    }
}
