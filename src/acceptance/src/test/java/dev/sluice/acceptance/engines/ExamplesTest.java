package dev.sluice.acceptance.engines;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SluiceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the examples as documented, on the packaged SDK. */
class ExamplesTest {
    private static final Path APP = Checkout.resolve("src/examples/target/app");
    private static SluiceServer server;

    @BeforeAll
    static void startServer() {
        server = SluiceServer.start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "JobRunrExample, dev.sluice.examples.JobRunrExample",
        "DbSchedulerExample, send-mail",
        "QuartzExample, dev.sluice.examples.QuartzExample",
        "SqsExample, mail"
    })
    void defersAnExamplesJobsUntilResume(String main, String worker, @TempDir Path home) {
        server.runCommand("jobs defer " + worker);
        Map<String, String> settings =
                Map.of("SLUICE_URL", server.getUrl().toString(), "SLUICE_TOKEN", server.createToken("worker"));
        try (ChildProcess example = ChildProcess.startJava(
                APP + "/*", List.of("-Duser.home=" + home), "dev.sluice.examples." + main, settings)) {
            String process = ":" + example.getHandle().pid();
            await("the example defers a job")
                    .until(() -> server.asAdmin().get("/api/v1/workers").getItems().stream()
                            .anyMatch(row -> row.get("name").getAsString().endsWith(process)
                                    && row.get("deferred").getAsLong() > 0));
            assertThat(example.getLog()).contains(worker).doesNotContain("Sent mail");

            server.runCommand("jobs resume " + worker);

            await("the first mail is sent")
                    .until(example::getLog, log -> log.lines().anyMatch("Sent mail 1"::equals));
        }
    }

    @Test
    void relocatesGsonInTheSdkJar() throws IOException {
        try (var jars = Files.newDirectoryStream(APP, "sluice-sdk-*.jar");
                JarFile sdk = new JarFile(jars.iterator().next().toFile())) {
            assertThat(sdk.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .allMatch(name -> name.startsWith("dev/sluice/sdk/"))
                    .contains("dev/sluice/sdk/internal/gson/Gson.class");
        }
    }
}
