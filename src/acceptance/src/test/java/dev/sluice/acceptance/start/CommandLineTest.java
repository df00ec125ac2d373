package dev.sluice.acceptance.start;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.SluiceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    private static SluiceServer server;

    @TempDir
    private Path directory;

    @BeforeAll
    static void startServer() {
        server = SluiceServer.start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void findsTheLocalServerAndTokenInTheHomeDirectory() {
        ChildProcess.ExitResult exit = runLauncher(Map.of(), "jobs", "defer", "LocalJob");

        assertThat(exit.stderr()).isEmpty();
        assertThat(exit.code()).isZero();
        assertThat(exit.stdout()).contains("Deferring", "LocalJob");
    }

    @Test
    void acceptsTheJsonOptionAtAnyPosition() {
        ChildProcess.ExitResult exit =
                runLauncher(Map.of(), "token", "--json", "create", "scripted", "--role", "viewer");

        String token = JsonParser.parseString(exit.stdout())
                .getAsJsonObject()
                .get("token")
                .getAsString();
        assertThat(server.withToken(token).get("/api/v1/flags").status()).isEqualTo(200);
    }

    @Test
    void preservesSpacesAndQuotesInAnArgument() {
        String reason = "the \"slow\" disk isn't at C:\\ --for $HOME";

        assertThat(runLauncher(Map.of(), "jobs", "defer", "QuotedJob", "--reason", reason)
                        .code())
                .isZero();

        assertThat(runLauncher(Map.of(), "feature get run_jobs_QuotedJob").stdout())
                .contains(reason);
    }

    @Test
    void quotesASuggestedCommandForTheShell() {
        String alert = "queue-size:Outer$Inner's $(echo queue)";
        String reply = runLauncher(Map.of(), "alert", "silence", alert)
                .requireSuccess()
                .stdout();
        String pasted = reply.substring(reply.indexOf("./sluice "));

        ChildProcess.ExitResult exit = new ChildProcess(
                        List.of(
                                "sh",
                                "-c",
                                "cd \"$0\" && " + pasted,
                                Checkout.resolve(".").toString()),
                        server.getSettings())
                .awaitExit();

        assertThat(exit.requireSuccess().stdout()).contains("Ended the silence of " + alert + " in production.");
    }

    @Test
    void printsARejectionToStandardErrorAndExitsNonZero() {
        ChildProcess.ExitResult exit = runLauncher(Map.of(), "feature", "set", "run_jobs_MailJob", "101", "--actors");

        assertThat(exit.code()).isOne();
        assertThat(exit.stdout()).isEmpty();
        assertThat(exit.stderr()).contains("101");
    }

    @Test
    void needsNoHomeDirectoryWithAUrlAndAToken() {
        Map<String, String> remote = Map.of(
                "SLUICE_HOME", directory.toString(),
                "SLUICE_URL", " " + server.getUrl() + "/ ",
                "SLUICE_TOKEN", server.createToken("viewer"));

        assertThat(runLauncher(remote, "feature", "list").code()).isZero();
        assertThat(runLauncher(remote, "jobs", "defer", "MailJob").code()).isOne();
    }

    @Test
    void printsTheServersErrorForAnInvalidToken() {
        ChildProcess.ExitResult exit = runLauncher(Map.of("SLUICE_TOKEN", "wrong"), "feature", "list");

        assertThat(exit.code()).isOne();
        assertThat(exit.stderr().strip())
                .isEqualTo(server.withToken("wrong").sendCommand("feature list").getText());
    }

    @Test
    void sendsTheLocalTokenOnlyToTheLocalServer() {
        try (FaultProxy proxy = FaultProxy.start(server.getUrl().getPort())) {
            assertThat(runLauncher(Map.of("SLUICE_URL", proxy.getUrl().toString()), "feature", "list")
                            .stderr())
                    .contains("set SLUICE_TOKEN");
        }
        assertThat(runLauncher(Map.of("SLUICE_URL", server.getUrl().toString()), "feature", "list")
                        .code())
                .isZero();
    }

    @Test
    void ignoresTheAddressOfAKilledServer() throws IOException {
        Files.copy(server.getHome().path().resolve("running-server"), directory.resolve("running-server"));

        ChildProcess.ExitResult exit = runLauncher(Map.of("SLUICE_HOME", directory.toString()), "feature", "list");

        assertThat(exit.code()).isOne();
        assertThat(exit.stderr()).hasLineCount(1).contains("No server is running", "./sluice serve");
    }

    @Test
    void reportsAConnectionFailureInOneLine() {
        try (FaultProxy proxy = FaultProxy.start(server.getUrl().getPort())) {
            proxy.disconnect();

            ChildProcess.ExitResult exit =
                    runLauncher(Map.of("SLUICE_URL", proxy.getUrl().toString(), "SLUICE_TOKEN", "any"), "undo");

            assertThat(exit.code()).isOne();
            assertThat(exit.stderr()).hasLineCount(1).contains(proxy.getUrl().toString());
        }
    }

    @Test
    void printsHelpWithoutAServer() {
        Map<String, String> noServer = Map.of("SLUICE_HOME", directory.toString());

        assertThat(List.of(runLauncher(noServer), runLauncher(noServer, "--help"), runLauncher(noServer, "help")))
                .allSatisfy(exit -> assertThat(exit.stdout()).contains("./sluice serve", "jobs defer"));
    }

    @Test
    void runsThroughASymbolicLink() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("sluice"), Checkout.resolve("sluice"));

        assertThat(new ChildProcess(List.of(link.toString(), "feature", "list"), server.getSettings())
                        .awaitExit()
                        .code())
                .isZero();
    }

    @Test
    void reportsAMissingJavaInOneLine() {
        assertThat(runLauncher(Map.of("JAVA_HOME", directory.toString()), "serve")
                        .stderr())
                .hasLineCount(1)
                .contains("Java 25");
    }

    @Test
    void namesTheRequiredVersionOnAnOlderJava() throws IOException {
        Path older = directory.resolve("older-java");
        Path java = Files.createDirectories(older.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"21.0.4\"' >&2\n[ \"$1\" = -version ]\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();

        ChildProcess.ExitResult exit = runLauncher(Map.of("JAVA_HOME", older.toString()), "feature", "list");

        assertThat(exit.code()).isOne();
        assertThat(exit.stderr()).contains("Java 25 or later is needed");
    }

    private static ChildProcess.ExitResult runLauncher(Map<String, String> extraSettings, String... arguments) {
        Map<String, String> settings =
                new HashMap<>(Map.of("SLUICE_HOME", server.getHome().path().toString()));
        settings.putAll(extraSettings);
        return ChildProcess.startLauncher(settings, arguments).awaitExit();
    }
}
