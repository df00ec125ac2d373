package dev.sluice.acceptance.queues;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests TLS connections to Redis. The embedded Redis does not support TLS, so the test terminates TLS in a proxy, as
 * hosted services do.
 */
class TlsTest {
    private static final String PASSWORD = "test-only";

    @Test
    void connectsOverTlsOnlyIfCertificateIsTrustedAndMatchesHost(@TempDir Path directory) throws Exception {
        Path caFile = directory.resolve("ca.pem");
        try (TestRedis redis = TestRedis.start();
                SidekiqStore sidekiq = SidekiqStore.connect(redis.getUrl(), "");
                ServerSocket tlsProxy = createLoopbackTlsContext(directory.resolve("keys.p12"), caFile)
                        .getServerSocketFactory()
                        .createServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            startDaemon(() -> forwardConnections(tlsProxy, redis.getPort()));
            String url = redis.getUrl()
                    .replace("redis://", "rediss://")
                    .replace(":" + redis.getPort(), ":" + tlsProxy.getLocalPort());
            sidekiq.enqueue("default", 2, n -> SidekiqStore.formatJob(n, "default", "W", "alice"));
            try (SluiceServer server = SluiceServer.start(Map.of(
                    "SLUICE_ENVIRONMENTS",
                    "production,untrusted,misnamed",
                    "SLUICE_SIDEKIQ_PRODUCTION_URL",
                    url,
                    "SLUICE_SIDEKIQ_PRODUCTION_CA_FILE",
                    caFile.toString(),
                    "SLUICE_SIDEKIQ_UNTRUSTED_URL",
                    url,
                    "SLUICE_SIDEKIQ_MISNAMED_URL",
                    url.replace("127.0.0.1", "localhost"),
                    "SLUICE_SIDEKIQ_MISNAMED_CA_FILE",
                    caFile.toString()))) {
                assertThat(server.runCommand("queue list").getText()).contains("default: 2 jobs");
                assertThat(server.asAdmin()
                                .sendCommand("queue list --env untrusted")
                                .getText())
                        .contains("certification path");
                assertThat(server.asAdmin()
                                .sendCommand("queue list --env misnamed")
                                .getText())
                        .contains("localhost");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, 200", "localhost, 503"})
    void verifiesHostNameOfSluiceRedis(String host, int expectedStatus, @TempDir Path directory) throws Exception {
        Path keyStoreFile = directory.resolve("keys.p12");
        try (TestRedis redis = TestRedis.start();
                ServerSocket tlsProxy = createLoopbackTlsContext(keyStoreFile, directory.resolve("ca.pem"))
                        .getServerSocketFactory()
                        .createServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            startDaemon(() -> forwardConnections(tlsProxy, redis.getPort()));
            String url = redis.getUrl()
                    .replace("redis://", "rediss://")
                    .replace("127.0.0.1:" + redis.getPort(), host + ":" + tlsProxy.getLocalPort());
            String trustStoreOptions = "-Djavax.net.ssl.trustStore=%s -Djavax.net.ssl.trustStorePassword=%s"
                    .formatted(keyStoreFile, PASSWORD);
            try (SluiceServer server =
                    SluiceServer.start(Map.of("SLUICE_REDIS_URL", url, "JAVA_TOOL_OPTIONS", trustStoreOptions))) {
                // Listing processes reads Redis. The first handshake can exceed the request's timeout.
                await("the status is " + expectedStatus)
                        .during(Duration.ofSeconds(5))
                        .until(() -> server.asAdmin().get("/api/v1/workers").status() == expectedStatus);
            }
        }
    }

    private static SSLContext createLoopbackTlsContext(Path keyStoreFile, Path certificate) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertThat(new ChildProcess(
                                List.of(
                                        keytool,
                                        "-genkeypair",
                                        "-alias",
                                        "redis",
                                        "-keyalg",
                                        "EC",
                                        "-dname",
                                        "CN=redis",
                                        "-ext",
                                        "san=ip:127.0.0.1",
                                        "-keystore",
                                        keyStoreFile.toString(),
                                        "-storepass",
                                        PASSWORD),
                                Map.of())
                        .awaitExit()
                        .code())
                .isZero();
        KeyStore store = KeyStore.getInstance(keyStoreFile.toFile(), PASSWORD.toCharArray());
        Files.writeString(
                certificate,
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("redis").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(store, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        return context;
    }

    private static Void forwardConnections(ServerSocket tlsProxy, int port) throws IOException {
        while (true) {
            Socket client = tlsProxy.accept();
            Socket backend = new Socket(InetAddress.getLoopbackAddress(), port);
            startDaemon(() -> client.getInputStream().transferTo(backend.getOutputStream()));
            startDaemon(() -> backend.getInputStream().transferTo(client.getOutputStream()));
        }
    }

    /** Starts {@code task}, which ends when its socket closes. */
    private static void startDaemon(Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }
}
