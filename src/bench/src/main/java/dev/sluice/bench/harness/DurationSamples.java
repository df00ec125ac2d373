package dev.sluice.bench.harness;

import java.util.ArrayList;
import java.util.List;

/** A list of durations, with nearest-rank percentiles. */
public final class DurationSamples {
    private final List<Long> nanos = new ArrayList<>();

    public void addSample(long durationNanos) {
        nanos.add(durationNanos);
    }

    public int getCount() {
        return nanos.size();
    }

    public double getPercentileMillis(int percentile) {
        int rank = (int) Math.ceil(percentile * nanos.size() / 100.0);
        return nanos.stream().sorted().toList().get(rank - 1) / 1e6;
    }
}
