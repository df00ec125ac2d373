package dev.sluice.bench.harness;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The flags that every benchmark loads into Sluice and into the flag libraries that it is compared with. */
public final class FlagCatalog {
    public static final int DEFAULT_SIZE = 1_000;
    public static final int LARGE_SIZE = 10_000;

    public static final String UNCONTROLLED_WORKER = "com.acme.FreeJob";
    public static final String RAMPED_WORKER = "com.acme.RampedJob";
    public static final String PARTLY_DROPPED_WORKER = "com.acme.ThinnedJob";
    public static final String STICKY_WORKER = "com.acme.StickyJob";
    public static final String STICKY_ATTRIBUTE = "tenant";

    public record FlagDefinition(
            String name, int percent, @Nullable String sticky) {}

    private FlagCatalog() {}

    /**
     * Returns {@code size} flags: three at 25%, followed by run flags that are off. A smaller catalog is a prefix of a
     * larger one.
     */
    public static List<FlagDefinition> of(int size) {
        Stream<FlagDefinition> percentages = Stream.of(
                new FlagDefinition(getRunFlagName(RAMPED_WORKER), 25, null),
                new FlagDefinition(getDropFlagName(PARTLY_DROPPED_WORKER), 25, null),
                new FlagDefinition(getRunFlagName(STICKY_WORKER), 25, STICKY_ATTRIBUTE));
        Stream<FlagDefinition> holds = IntStream.range(0, size)
                .mapToObj(n -> new FlagDefinition(getRunFlagName(getHeldWorkerName(n)), 0, null));
        return Stream.concat(percentages, holds).limit(size).toList();
    }

    public static String getHeldWorkerName(int number) {
        return "com.acme.HeldJob" + number;
    }

    public static String getRunFlagName(String worker) {
        return "run_jobs_" + worker;
    }

    public static String getDropFlagName(String worker) {
        return "drop_jobs_" + worker;
    }
}
