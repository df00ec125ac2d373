package dev.sluice.httptests.commands;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.httptests.Responses.getJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testbed.SqlRunner;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class AuditHistoryTest extends CanaryTestBase {

    @Test
    void historyListsEveryControlKindUnlessFlagIsNamed() {
        List.of(
                        "jobs defer Listed",
                        "queue pause listed --for 1h",
                        "limit set Listed --rate 5/s",
                        "route set tenant=listed bulk",
                        "divert set listed --by tenant",
                        "lock set --reason listed",
                        "lock clear")
                .forEach(CanaryTestBase::runCommand);
        // Creates more than one page of audit entries that are not control changes.
        IntStream.range(0, 31).forEach(_ -> createToken("viewer"));

        assertThat(runCommand("feature history"))
                .contains(
                        "jobs defer: run_jobs_Listed not set → false",
                        "queue pause: listed not set → pausing the queue listed until ",
                        "limit set: Listed not set → ",
                        "route set: tenant=listed not set → ",
                        "divert set: listed not set → ",
                        "lock clear: lock changes are locked → not set")
                .doesNotContain("token create");
        assertThat(runCommand("feature history run_jobs_Listed")).hasLineCount(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"update audit set reason = 'x'", "delete from audit", "truncate audit"})
    void auditLogIsAppendOnly(String statement) {
        runCommand("feature set audited true");

        assertThatThrownBy(() -> SqlRunner.execute(database, statement)).hasStackTraceContaining("append-only");
    }

    @Test
    void historyOfLargeFlagIsSplitIntoSmallPages() {
        runCommand("jobs defer Large" + InvalidCommandsTest.LARGE_SCOPE);
        IntStream.range(0, 9).forEach(i -> runCommand("feature set run_jobs_Large " + (i % 2 == 0)));

        String path = "/api/v1/audit?env=canary&name=run_jobs_Large";
        Response firstPage = asAdmin().get(path);
        Response secondPage =
                asAdmin().get(path + "&cursor=" + getJson(firstPage).get("next").getAsString());

        assertThat(getItems(firstPage).size() + getItems(secondPage).size()).isEqualTo(10);
        assertThat(getJson(secondPage).get("next").isJsonNull()).isTrue();
    }
}
