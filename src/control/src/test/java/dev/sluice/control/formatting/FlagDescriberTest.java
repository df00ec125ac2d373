package dev.sluice.control.formatting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagDescriberTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0;      ; false; not dropping; not dropping any W jobs
            10;     ; false; dropping 10%; dropping 10% of W jobs
            100;    ; true;  deferring, under a suspended drop; deferring, under a suspended drop, all W jobs
            10;     ; true;  deferring, under a suspended drop, 10%; deferring, under a suspended drop, 10% of W jobs
            0;     0; false; deferring; deferring all W jobs
            0;    50; false; running 50%; running 50% of W jobs and deferring the rest
            100;   0; false; dropping; dropping all W jobs
            10;  100; false; dropping 10% and running the rest; dropping 10% of W jobs and running the rest
            """)
    void describesDropAndRunFlags(
            double dropPercent, Double runPercent, boolean suspended, String expectedState, String expectedEffect) {
        List<Flag> flags = new ArrayList<>(List.of(createFlag("drop_jobs_W", dropPercent, suspended)));
        if (runPercent != null) {
            flags.add(createFlag("run_jobs_W", runPercent, false));
        }

        assertThat(FlagDescriber.of(flags).describeState(Map.of())).isEqualTo(expectedState);
        assertThat(FlagDescriber.of(flags).summarizeEffect()).isEqualTo(expectedEffect);
    }

    private static Flag createFlag(String name, double percent, boolean suspended) {
        return new Flag(name, List.of(new FlagGate(Map.of(), new FlagValue(percent, null), null)), suspended);
    }
}
