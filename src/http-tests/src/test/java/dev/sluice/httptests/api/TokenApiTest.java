package dev.sluice.httptests.api;

import static dev.sluice.httptests.Requests.asAdmin;
import static dev.sluice.httptests.Responses.getItems;
import static dev.sluice.httptests.Responses.requireSuccess;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.httptests.CommandClient;
import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.SqlRunner;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TokenApiTest extends HttpTestBase {

    @Test
    void scopedTokenAccessesOnlyItsEnvironment() {
        CommandClient scoped = new CommandClient(createScopedAdminToken("scoped", "canary"));
        long productionChangeId = ADMIN.runForChangeId("jobs defer Elsewhere");

        assertThat(scoped.runCommand("jobs defer Scoped")).contains("in canary");
        scoped.newRequest().get("/api/v1/flags?env=production").then().statusCode(403);
        scoped.sendCommand("undo " + productionChangeId).then().statusCode(404);
    }

    @Test
    void scopedTokenCreatesAndListsOnlyTokensOfItsEnvironment() {
        CommandClient scoped = new CommandClient(createScopedAdminToken("parent", "isolated"));

        assertThat(scoped.runForData("token create child --role worker")
                        .get("environment")
                        .getAsString())
                .isEqualTo("isolated");
        assertThat(getItems(scoped.newRequest().get("/api/v1/tokens"))).hasSize(2);
    }

    @Test
    void storesNoTokenSecret() {
        String secret = createScopedAdminToken("hashed", "canary");
        new CommandClient(secret).runCommand("jobs defer Hashed");

        assertThat(SqlRunner.execute(database, "select t::text from tokens t union all select a::text from audit a"))
                .noneMatch(row -> row.contains(secret));
    }

    private static String createScopedAdminToken(String name, String environment) {
        return requireSuccess(asAdmin()
                        .body(Map.of("name", name, "role", "admin", "environment", environment))
                        .post("/api/v1/tokens"))
                .path("token");
    }
}
