package dev.sluice.control.alerts.conditions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.alerts.ConditionResult;
import dev.sluice.control.alerts.MeasurementFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTrendTest {
    @ParameterizedTest(name = "from {0} to {1} MiB of {2} is {3}")
    @CsvSource({
        "800, 800, 1000, BREACHED",
        "760, 760, 1000, BETWEEN_THRESHOLDS",
        "900, 700, 1000, OK",
        "130, 800, 0, BREACHED",
        "2, 40, 0, OK",
        "4000, 4200, 0, OK",
        "550, 700, 1000, BREACHED",
        "690, 700, 1000, OK",
        "10, 40, 100, BREACHED",
    })
    void breachesNearLimitOrOnFastGrowth(long fromMib, long toMib, long limitMib, ConditionResult.Level level) {
        assertThat(createTrend(fromMib, toMib, limitMib).getLevel()).isEqualTo(level);
    }

    @Test
    void descriptionIncludesUsageAndGrowth() {
        assertThat(MeasurementFormatter.formatSummary(createTrend(130, 800, 0).toMeasurement()))
                .isEqualTo("Sidekiq's Redis uses 800 MiB, and has no maxmemory. It has grown by 670 MiB within 5 min.");
    }

    private static MemoryTrend createTrend(long fromMib, long toMib, long limitMib) {
        return MemoryTrend.of(
                List.of(
                        new MemoryTrend.MemorySample(0, fromMib << 20),
                        new MemoryTrend.MemorySample(300_000, fromMib << 20)),
                new MemoryTrend.MemorySample(600_000, toMib << 20),
                limitMib << 20);
    }
}
