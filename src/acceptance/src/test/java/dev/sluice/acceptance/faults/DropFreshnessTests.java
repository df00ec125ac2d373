package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SluiceServer;
import org.junit.jupiter.api.Test;

/** Tests that jobs are dropped only under rules that were confirmed against PostgreSQL within the freshness window. */
abstract class DropFreshnessTests extends ReplicaTestBase {
    @Test
    void defersInsteadOfDroppingDuringAPostgresOutage() {
        one.runCommand("jobs drop Spam");
        try (Sluice existingClient = connectClient(one.getUrl())) {
            awaitAction(Action.DROP, "Spam", existingClient);
            replicas.postgres().kill();
            try {
                awaitAction(Action.DEFER, "Spam", existingClient);
                for (SluiceServer server : replicas.servers()) {
                    await("the replica defers")
                            .until(() -> server.withToken(token)
                                    .post("/sdk/v1/decide", "{\"worker\": \"Spam\"}")
                                    .body()
                                    .contains("\"defer\""));
                    assertThat(server.asAnonymous().get("/q/health/ready").status())
                            .isEqualTo(200);
                    assertThat(server.asAdmin().sendCommand("jobs resume Spam").getText())
                            .contains("PostgreSQL is unavailable");
                }
                try (Sluice newClient = connectClient(other.getUrl())) {
                    assertThat(newClient.decide("Spam", "1").action()).isEqualTo(Action.DEFER);
                    assertThat(newClient.decide("Mail", "1").action()).isEqualTo(Action.RUN);
                }
            } finally {
                replicas.postgres().restart();
            }
            awaitAction(Action.DROP, "Spam", existingClient);
        }
        await("both replicas have reconnected to PostgreSQL")
                .until(() -> replicas.servers().stream()
                        .allMatch(server ->
                                server.asAdmin().sendCommand("feature list").status() == 200));
    }
}
