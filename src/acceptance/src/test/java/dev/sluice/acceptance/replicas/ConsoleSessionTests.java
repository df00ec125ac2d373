package dev.sluice.acceptance.replicas;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SluiceServer;
import java.net.URI;
import org.junit.jupiter.api.Test;

/** Tests console sessions across two replicas. {@link ReplicaPairTest} runs it. */
abstract class ConsoleSessionTests {
    private final SluiceServer server;
    private final URI replicaUrl;

    ConsoleSessionTests(ReplicaPairFixture fixture) {
        server = fixture.first;
        replicaUrl = fixture.second.getUrl();
    }

    @Test
    void signOutEndsOnlyThatSessionOnEveryReplica() {
        String token = server.createToken("viewer");
        ConsoleClient session = signInOnBothReplicas(token);
        ConsoleClient otherSession = signInOnBothReplicas(token);

        assertThat(session.postAction("sign-out").getHeader("Set-Cookie")).contains("Max-Age=0");

        assertThat(session.isSignedIn()).isFalse();
        await("the other replica rejects the cookie")
                .until(() -> !session.withServer(replicaUrl).isSignedIn());
        assertThat(otherSession.withServer(replicaUrl).isSignedIn()).isTrue();
    }

    @Test
    void tokenRevocationEndsSessionOnEveryReplica() {
        ConsoleClient session = signInOnBothReplicas(server.runCommand("token create revoked --role viewer")
                .getData()
                .get("token")
                .getAsString());

        server.runCommand("token revoke revoked");

        assertThat(session.postAction("run", "command", "lingering").getHeader("HX-Redirect"))
                .isEqualTo("/console/sign-in");
        await("the other replica rejects the cookie")
                .until(() -> !session.withServer(replicaUrl).isSignedIn());
    }

    @Test
    void previewFromOneReplicaIsConfirmedOnTheOther() {
        ConsoleClient operator = signInOnBothReplicas(server.createToken("operator"));

        ApiResponse preview = operator.postAction("drop", "worker", "Spam");

        assertThat(operator.withServer(replicaUrl).confirmPreview(preview).body())
                .contains("Dropping all Spam jobs");
    }

    private ConsoleClient signInOnBothReplicas(String token) {
        ConsoleClient session = ConsoleClient.signIn(server.getUrl(), token);
        await("the other replica accepts the cookie").until(session.withServer(replicaUrl)::isSignedIn);
        return session;
    }
}
