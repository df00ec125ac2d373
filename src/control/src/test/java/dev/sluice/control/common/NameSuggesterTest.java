package dev.sluice.control.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.FlagName;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameSuggesterTest {
    @ParameterizedTest
    @CsvSource({
        "run_job_X,run_jobs_X",
        "run-jobs-Mail,run_jobs_Mail",
        "runjobs_Mail,run_jobs_Mail",
        "run_jobsMail,run_jobs_Mail",
        "drop_sidekiq_job_A::B,drop_jobs_A::B",
        "dorp_jobs_Mail,drop_jobs_Mail",
        "defer_jobs_Mail,run_jobs_Mail",
        "new_checkout,",
        "run_reports_in_parallel,"
    })
    void suggestsJobFlagForMisspelledPrefix(String input, String expected) {
        assertThat(NameSuggester.suggestJobFlag(input).map(FlagName::toString).orElse(null))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"MailJob,com.acme.MailJob", "com.acme.mailjob,com.acme.MailJob", "SlowWroker,Example::SlowWorker"})
    void suggestsWorkerWithOrWithoutPackage(String input, String expected) {
        assertThat(NameSuggester.suggestWorker(input, List.of("Mop", "com.acme.MailJob", "Example::SlowWorker")))
                .contains(expected);
    }
}
