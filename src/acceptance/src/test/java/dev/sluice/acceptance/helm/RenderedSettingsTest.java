package dev.sluice.acceptance.helm;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.Unchecked;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the packaged server in the Dockerfile's layout, with the settings that the chart renders. */
@Tag("extended")
class RenderedSettingsTest {
    private static final String ADMIN_TOKEN = UUID.randomUUID().toString();
    private static final RenderedChart CHART = RenderedChart.render(RenderedChart.MINIMAL, RenderedChart.EVERYTHING);
    private static final PodSpec POD =
            CHART.findManifest(Deployment.class).getSpec().getTemplate().getSpec();

    @Test
    void startsTwoReplicasThatPassTheirProbesAndShareAChange() throws IOException {
        try (TestPostgres postgres = TestPostgres.start();
                TestRedis redis = TestRedis.start();
                SimulatedPod one = new SimulatedPod(POD, createSecrets(postgres.getUrl(), redis.getUrl()));
                SimulatedPod other = new SimulatedPod(POD, createSecrets(postgres.getUrl(), redis.getUrl()))) {
            one.awaitProbes();
            other.awaitProbes();

            assertThat(one.runCommand("jobs", "defer", "MailJob", "--env", "eu-canary")
                            .stdout())
                    .contains("Deferring all MailJob jobs");
            ApiClient admin = other.createApi().withHeader("Authorization", "Bearer " + ADMIN_TOKEN);
            await("the other replica serves the hold")
                    .until(
                            () -> admin.get("/sdk/v1/rules?env=eu-canary").body(),
                            rules -> rules.contains("run_jobs_MailJob"));
            admin.sendCommand("queue list --env eu-canary").requireSuccess();

            String viewer = admin.sendCommand("token create prometheus --role viewer")
                    .getData()
                    .get("token")
                    .getAsString();
            String metrics = CHART.findManifest(ServiceMonitor.class)
                    .getSpec()
                    .getEndpoints()
                    .get(0)
                    .getPath();
            assertThat(other.createApi()
                            .withHeader("Authorization", "Bearer " + viewer)
                            .get(metrics)
                            .requireSuccess()
                            .body())
                    .contains("jvm_memory");
        }
    }

    @Test
    void exitsOnABlankSecretInsteadOfStartingAnEmbeddedStore() throws IOException {
        try (SimulatedPod pod = new SimulatedPod(POD, createSecrets("", "redis://127.0.0.1:1"))) {
            ChildProcess.ExitResult exit = pod.getServerProcess().awaitExit();

            assertThat(exit.code()).isEqualTo(1);
            assertThat(exit.stderr())
                    .contains("SLUICE_DATABASE_URL is unset or blank")
                    .hasLineCount(1);
        }
    }

    /** Returns the secrets with trailing newlines, as a Secret created from a file has. */
    private static Map<String, String> createSecrets(String databaseUrl, String redisUrl) {
        return Map.of(
                "sluice/database-url", databaseUrl + "\n",
                "sluice/redis-url", redisUrl + "\n",
                "sluice/admin-token", ADMIN_TOKEN + "\n",
                "slack/slack-signing-secret", UUID.randomUUID() + "\n",
                "sidekiq/url", redisUrl + "\n",
                "sidekiq/ca.crt", getCaCertificatePem());
    }

    private static String getCaCertificatePem() {
        return Unchecked.get(() -> {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init((KeyStore) null);
            byte[] encoded = ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()[0].getEncoded();
            return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                    .formatted(Base64.getMimeEncoder().encodeToString(encoded));
        });
    }
}
