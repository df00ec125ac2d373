package dev.sluice.engines.jobrunr;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.JobDetails;
import org.junit.jupiter.api.Test;

class SluiceJobRunrTest {

    @Test
    void extractsAttributesFromBothLabelFormatsAndMethodName() {
        Job job = new Job(new JobDetails("com.acme.Mail", null, "send", List.of()));
        job.setLabels(List.of("Tenant: Acme", "project=a:b=c", "urgent"));

        assertThat(SluiceJobRunr.attributesOf(job))
                .isEqualTo(Map.of("Tenant", "Acme", "tenant", "Acme", "project", "a:b=c", "method", "send"));
    }
}
