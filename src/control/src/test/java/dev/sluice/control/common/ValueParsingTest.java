package dev.sluice.control.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueParsingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "90m",
                "90 min",
                "90 Minutes",
                "1.5h",
                "1,5 hours",
                "1h30m",
                "1 h 30 min",
                "1hr, 30mins",
                "PT1H30M",
                "5400s",
                "90M"
            })
    void parsesEveryDurationFormat(String input) {
        assertThat(DurationFormat.parse(input)).isEqualTo(Duration.ofMinutes(90));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2", "h", "-2h", "2 months", "1h30", "1:30", "1,000s", "PT-2H", "2h later", "400d"})
    void rejectsMalformedOrAmbiguousDuration(String input) {
        assertThatThrownBy(() -> DurationFormat.parse(input))
                .isInstanceOf(RequestRejectedException.class)
                .hasMessageContaining("duration");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "101|from 0 to 100",
                "-1|from 0 to 100",
                "0.0001|three decimals",
                "1e2|not a percentage",
                "NaN|not a percentage",
                "1.2.3|not a percentage"
            })
    void reportsCauseOfInvalidPercentage(String input, String cause) {
        assertThatThrownBy(() -> NumberFormats.parsePercent(input)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0 ms",
        "2.34, 2.3 ms",
        "200.4, 200 ms",
        "999.6, 1 s",
        "1540, 1.5 s",
        "9990, 10 s",
        "200000, 3 min 20 s"
    })
    void formatsMillisWithLimitedPrecision(double millis, String expected) {
        assertThat(DurationFormat.formatMillis(millis)).isEqualTo(expected);
    }

    @Property(seed = "1")
    void percentageRoundTripsWithEitherDecimalSeparator(@ForAll @IntRange(max = 100_000) int thousandths) {
        double percent = BigDecimal.valueOf(thousandths, 3).doubleValue();

        assertThat(NumberFormats.parsePercent(NumberFormats.formatPercent(percent)))
                .isEqualTo(percent);
        assertThat(NumberFormats.parsePercent(
                        NumberFormats.formatPercent(percent).replace('.', ',')))
                .isEqualTo(percent);
    }

    @Property(seed = "1")
    void durationUnderOneHourRoundTrips(@ForAll @IntRange(max = 3600) int seconds) {
        assertThat(DurationFormat.parse(DurationFormat.format(Duration.ofSeconds(seconds))))
                .hasSeconds(seconds);
    }
}
