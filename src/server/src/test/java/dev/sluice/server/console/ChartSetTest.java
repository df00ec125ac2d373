package dev.sluice.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.history.SeriesPoint;
import dev.sluice.control.history.TimeSeries;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartSetTest {
    private static final Instant START = Instant.ofEpochSecond(1_000);

    @Test
    void sparklineHasGapAtMissingValues() {
        Sparkline sparkline = Sparkline.of(
                "Backlog", ChartUnit.COUNT, createBacklogPoints(0L, 200L, null, 100L, 400L), SeriesPoint::backlog);

        assertThat(sparkline.stroke()).isEqualTo("M 0.0,100 25.0,50h0M 75.0,75 100.0,0h0");
        assertThat(sparkline.latest()).isEqualTo("400");
    }

    @Test
    void sparklineOmitsStaleValueAndUsesMinimumScale() {
        Sparkline sparkline = Sparkline.of(
                "Backlog", ChartUnit.COUNT, createBacklogPoints(1L, 3L, null, null, null), SeriesPoint::backlog);

        assertThat(sparkline.latest()).isEqualTo("–");
        assertThat(sparkline.stroke()).isEqualTo("M 0.0,99 25.0,97h0");
    }

    @Test
    void keepsGapsAndOmitsMarkersBeforeFirstPoint() {
        ChartSet charts = ChartSet.of(
                TimeRange.FIFTEEN_MINUTES,
                new TimeSeries("production", "default", 10, createBacklogPoints(5L, null, 1_200L, 7L)),
                List.of(ChartMarker.ofOnset(START.minusSeconds(1)), ChartMarker.ofOnset(START.plusSeconds(20))));

        assertThat(charts.markers()).extracting(ChartMarker::at).containsExactly(START.plusSeconds(20));
        assertThat(charts.timeline()).contains("[1000,1010,1020,1030]", "\"seconds\":1020");
        assertThat(charts.charts().get(1).data()).contains("[5,null,1200,7]");
        assertThat(charts.charts().get(1).summary()).isEqualTo("Jobs: 5 at first, 1,200 at most, 7 at last.");
    }

    @ParameterizedTest
    @CsvSource({"0,15m", "12,15m", "13,1h", "200,6h", "20000,7d"})
    void selectsTimeRangeThatContainsOnset(int minutesAgo, String label) {
        assertThat(TimeRange.selectContaining(START.minusSeconds(60L * minutesAgo), START)
                        .getLabel())
                .isEqualTo(label);
    }

    private static List<SeriesPoint> createBacklogPoints(Long... jobs) {
        return IntStream.range(0, jobs.length)
                .mapToObj(i ->
                        new SeriesPoint(START.plusSeconds(10L * i), null, jobs[i], null, null, null, null, null, null))
                .toList();
    }
}
