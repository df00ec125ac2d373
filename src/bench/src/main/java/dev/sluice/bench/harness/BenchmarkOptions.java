package dev.sluice.bench.harness;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Selects the rows of one benchmark and scales its sample counts. Counts the skipped rows so that they can be reported.
 */
public final class BenchmarkOptions {
    private final boolean quick;
    private final Pattern labelFilter;
    private int skippedCount;

    public BenchmarkOptions(boolean quick, Pattern labelFilter) {
        this.quick = quick;
        this.labelFilter = labelFilter;
    }

    /** Returns {@code fullValue}, a duration or a sample count, or a third of it in a quick run. */
    public int scaleForRun(int fullValue) {
        return quick ? Math.max(1, fullValue / 3) : fullValue;
    }

    public <T> List<T> selectRows(List<T> rows, Function<T, String> label) {
        List<T> selected = rows.stream()
                .filter(row -> labelFilter.matcher(label.apply(row)).find())
                .toList();
        skippedCount += rows.size() - selected.size();
        return selected;
    }

    public int getSkippedCount() {
        return skippedCount;
    }
}
