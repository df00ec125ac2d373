package dev.sluice.control.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.model.FlagChange;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagConsistencyCheckTest {
    @ParameterizedTest
    @CsvSource({
        // flag, production percentage before and after, staging percentage, rejected; blank means absent
        "run_jobs_W,,0,,false",
        "run_jobs_W,0,10,,false",
        "run_jobs_W,0,10,0,true",
        "run_jobs_W,,100,0,true",
        "run_jobs_W,0,,0,true",
        "run_jobs_W,50,10,0,false",
        "drop_jobs_W,,100,,true",
        "drop_jobs_W,,100,5,false",
        "drop_jobs_W,100,,,false",
        "plain,,10,,true",
        "plain,100,0,,false"
    })
    void rejectsEnablingFlagDisabledInStaging(
            String name, Double before, Double after, Double staging, boolean rejected) {
        assertThat(FlagConsistencyCheck.enablesFlagDisabledInStaging(
                        new FlagChange(createFlag(name, before), createFlag(name, after)), createFlag(name, staging)))
                .isEqualTo(rejected);
    }

    @ParameterizedTest
    @CsvSource({
        "run_jobs_W,,0,,false",
        "run_jobs_W,,0,100,true",
        "run_jobs_W,,0,0,false",
        "run_jobs_W,,10,100,false",
        "plain,100,,10,true",
        "plain,0,,100,false"
    })
    void rejectsDisablingFlagEnabledInProduction(
            String name, Double before, Double after, Double production, boolean rejected) {
        assertThat(FlagConsistencyCheck.disablesFlagEnabledInProduction(
                        new FlagChange(createFlag(name, before), createFlag(name, after)),
                        createFlag(name, production)))
                .isEqualTo(rejected);
    }

    private static Flag createFlag(String name, Double percent) {
        return new Flag(
                name,
                percent == null ? List.of() : List.of(new FlagGate(Map.of(), new FlagValue(percent, null), null)),
                false);
    }
}
