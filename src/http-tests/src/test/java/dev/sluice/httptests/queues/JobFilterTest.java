package dev.sluice.httptests.queues;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getText;
import static dev.sluice.httptests.Responses.requireSuccess;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.sluice.testbed.SidekiqStore;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that an invalid filter never makes a bulk operation match additional jobs. */
@QuarkusTest
class JobFilterTest extends QueueTestBase {
    private static final String REMOVE_PATH = "/api/v1/queues/default/remove";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue remove default                   | no filter
            dead clear                             | no filter
            queue remove default --usr alice       | Did you mean --user?
            queue remove default --user=           | empty value
            queue remove default --worker ""       | worker is empty
            queue remove default --worker W,       | worker is empty
            queue remove default --where usr=alice | They have: project, user
            queue remove default --older-than 0d   | must be greater than zero
            queue remove defualt --all             | Did you mean default?
            queue move default default --all       | already
            queue remove default --all --limit 0   | from 1
            queue remove default --all --staging   | SLUICE_SIDEKIQ_STAGING_URL
            """)
    void rejectsEmptyOrMisspelledFilter(String command, String expectedDetail) {
        enqueueJobs(3);

        Response response = ADMIN.sendCommand(command + " --yes");

        assertThat(response.statusCode()).isBetween(400, 409);
        assertThat(getText(response)).contains(expectedDetail);
        assertThat(sidekiq.listQueuedJobs("default")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--user nested", "--worker NotTheClass", "--jid nested"})
    void fieldInsideJobArgumentsMatchesNoFilter(String filter) throws IOException {
        loadSampleJobs(6);

        assertThat(ADMIN.runCommand("queue remove mailers --yes " + filter))
                .startsWith("No job in the queue mailers matches");
        assertThat(sidekiq.listQueuedJobs("mailers")).hasSize(1);
    }

    @Test
    void rejectsEmptyWorkerList() {
        enqueueJobs(1);

        asAdmin()
                .body("{\"worker\": [], \"user\": \"x\", \"yes\": true}")
                .post(REMOVE_PATH)
                .then()
                .statusCode(400);

        assertThat(sidekiq.listQueuedJobs("default")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"worker", "jid", "olderThan", "scope", "limit"})
    void rejectsNullField(String field) {
        enqueueJobs(1);
        String validField = field.equals("worker") ? "\"scope\": {\"user\": \"alice\"}" : "\"worker\": \"W\"";

        asAdmin()
                .body("{%s, \"%s\": null, \"yes\": true}".formatted(validField, field))
                .post(REMOVE_PATH)
                .then()
                .body("detail", containsString(field + " is null"));

        assertThat(sidekiq.listQueuedJobs("default")).hasSize(1);
    }

    @Test
    void splitsCommaListInRequestBody() {
        sidekiq.enqueue("default", 3, n -> SidekiqStore.formatJob(n, "default", "W", "user" + n));

        requireSuccess(asAdmin()
                .body("{\"worker\": \"V,W\", \"scope\": {\"user\": \"user0, user2\"}, \"yes\": true}")
                .post(REMOVE_PATH));

        assertThat(sidekiq.listQueuedJobs("default")).singleElement().asString().contains("user1");
    }

    @Test
    void rejectsRemovalWithTarget() {
        enqueueJobs(1);

        asAdmin()
                .body("{\"worker\": \"W\", \"target\": \"slow\", \"yes\": true}")
                .post(REMOVE_PATH)
                .then()
                .body(containsString("Only a move takes a target"));

        assertThat(sidekiq.listQueuedJobs("default")).hasSize(1);
    }
}
