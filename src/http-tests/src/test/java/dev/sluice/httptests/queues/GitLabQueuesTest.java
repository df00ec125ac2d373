package dev.sluice.httptests.queues;

import static dev.sluice.httptests.Requests.createAnonymousRequest;
import static dev.sluice.httptests.Requests.withToken;
import static dev.sluice.httptests.Responses.getJson;
import static dev.sluice.httptests.Responses.requireSuccess;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import com.google.gson.JsonObject;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class GitLabQueuesTest extends QueueTestBase {
    private static final String QUEUE_PATH = "/api/v4/admin/sidekiq/queues/default";

    @BeforeEach
    void loadJobs() throws IOException {
        loadSampleJobs(6);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            DELETE, '',                           400
            DELETE, ?user=,                       400
            DELETE, ?user=alice&projct=acme/shop, 400
            DELETE, ?force=true,                  400
            DELETE, x?user=alice,                 404
            GET,    ?user=alice,                  405
            """)
    void rejectsInvalidRequestAndRemovesNoJob(String method, String pathSuffix, int expectedStatus) {
        newRequest().request(method, QUEUE_PATH + pathSuffix).then().statusCode(expectedStatus);

        assertThat(sidekiq.listQueuedJobs("default")).hasSize(2);
    }

    @Test
    void rejectsOperatorToken() {
        withToken(createToken("operator"))
                .delete(QUEUE_PATH + "?user=alice")
                .then()
                .statusCode(403);
    }

    @Test
    void deletesOnlyJobsThatMatchAllParameters() {
        newRequest()
                .delete(QUEUE_PATH + "?user=alice&root_namespace=acme")
                .then()
                .statusCode(200)
                .body("deleted_jobs", equalTo(0));
    }

    @Test
    void deletesWithoutPreviewAndArchivesTheJobs() {
        JsonObject result = getJson(requireSuccess(
                newRequest().delete(QUEUE_PATH + "?user=alice&project=acme/shop&worker_class=Example::SlowWorker")));

        assertThat(result.toString()).startsWith("{\"completed\":true,\"deleted_jobs\":1,\"queue_size\":1,");
        assertThat(ADMIN.runCommand("archive restore " + result.get("archive_id")))
                .startsWith("Restored 1 job");
        newRequest()
                .get("/api/v4/sidekiq/job_stats")
                .then()
                .body(equalTo("{\"jobs\":{\"processed\":0,\"failed\":0,\"enqueued\":3,\"dead\":3}}"));
    }

    private static RequestSpecification newRequest() {
        return createAnonymousRequest().noContentType().header("Private-Token", ADMIN_TOKEN);
    }
}
