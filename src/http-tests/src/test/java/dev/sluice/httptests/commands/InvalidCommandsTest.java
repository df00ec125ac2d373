package dev.sluice.httptests.commands;

import static dev.sluice.httptests.Responses.getText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.SqlRunner;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class InvalidCommandsTest extends HttpTestBase {
    /** Options for 500 overrides, whose total size is about half the limit of one flag. */
    static final String LARGE_SCOPE =
            " --tenant " + IntStream.range(0, 500).mapToObj(i -> "t" + i).collect(Collectors.joining(",")) + " --user "
                    + "u".repeat(255);

    private static final String COUNT_USER_CHANGES = "select count(*) from audit where door <> 'SYSTEM'";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate                                       | no command
            feature set run_jobs_Bad false --force           | no option
            feature set run_jobs_Bad 101 --actors            | from 0 to 100
            feature set run_jobs_Bad 10                      | needs --actors
            feature set run_jobs_Bad 10 --actors --project a | cannot have a scope
            feature set run_jobs_Bad maybe                   | true, false or a percentage
            feature set run_jobs_Bad false --project=        | empty value
            feature set "" false                             | is empty
            feature set run_jobs_ false                      | names no worker
            jobs drop *                                      | no wildcards
            jobs resume Bad --for 1h                         | cannot expire
            jobs defer Bad --env qa                          | no environment
            """)
    void rejectsInvalidCommandWithUsageHintAndChangesNothing(String command, String expectedDetail) {
        long changeCount = SqlRunner.queryLong(database, COUNT_USER_CHANGES);

        Response response = ADMIN.sendCommand(command);

        response.then().statusCode(400);
        assertThat(getText(response)).contains(expectedDetail).containsPattern("Example: |More: ");
        assertThat(SqlRunner.queryLong(database, COUNT_USER_CHANGES)).isEqualTo(changeCount);
    }

    @Test
    void rejectsOversizedArguments() {
        assertThat(ADMIN.runForError("jobs defer " + "x".repeat(256))).contains("limit is 255");
        assertThat(ADMIN.runForError("jobs defer X --reason " + "x".repeat(501)))
                .contains("limit is 500");
        assertThat(ADMIN.runForError("x ".repeat(100_000))).contains("limit is 20,000");
    }

    @Test
    void rejectsOversizedFlag() {
        assertThat(ADMIN.runForError("jobs defer Large --project a,b --group " + "g".repeat(255) + LARGE_SCOPE))
                .contains("300,000 characters");
    }
}
