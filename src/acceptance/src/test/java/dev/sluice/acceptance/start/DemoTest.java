package dev.sluice.acceptance.start;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SluiceServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DemoTest {
    private static final String POSITIVE_COUNT = " +[1-9][0-9]*";
    private static final String ANY_COUNT = " +[0-9]+";

    @Test
    void appliesCommandsInAnIsolatedHomeAndLeavesNoProcessWhenKilled() throws IOException {
        try (SluiceServer real = new SluiceServer(Map.of("SLUICE_DATABASE_URL", "the demo must not read this"));
                ChildProcess demo = ChildProcess.startLauncher(real.getSettings(), "demo")) {
            Map<String, String> secondTerminal =
                    Map.of("SLUICE_HOME", real.getHome().path().toString());
            awaitRow(demo, "demo.MailJob +worker-1" + POSITIVE_COUNT);
            awaitRow(demo, "demo.MailJob +worker-2" + POSITIVE_COUNT);

            assertThat(ChildProcess.startLauncher(secondTerminal, "jobs", "defer", "demo.ReportJob")
                            .awaitExit()
                            .code())
                    .isZero();
            awaitRow(demo, "demo.ReportJob +worker-." + ANY_COUNT + POSITIVE_COUNT);
            assertThat(ChildProcess.startLauncher(
                                    secondTerminal,
                                    "jobs",
                                    "drop",
                                    "demo.ReportJob",
                                    "--ignore-feature-flag-consistency-check")
                            .awaitExit()
                            .code())
                    .isZero();
            awaitRow(demo, "demo.ReportJob +worker-." + ANY_COUNT + ANY_COUNT + POSITIVE_COUNT);

            assertThat(demo.getLog())
                    .doesNotContainPattern("demo.MailJob +worker-." + ANY_COUNT + POSITIVE_COUNT)
                    .doesNotContain("\033");
            assertThat(real.getHome().path().resolve("postgres")).doesNotExist();
            assertThat(SluiceServer.launch(secondTerminal).awaitExit().stderr()).contains("already running");

            List<ProcessHandle> children = demo.getHandle().descendants().toList();
            assertThat(children).hasSizeGreaterThanOrEqualTo(3);
            demo.kill();
            await("the server and the worker processes have exited")
                    .until(() -> children.stream().noneMatch(ProcessUtils::isRunning));
            assertThat(new EmbeddedPostgres(real.getHome().getDemoHome()).findProcesses())
                    .isEmpty();
            assertThat(new EmbeddedRedis(real.getHome().getDemoHome()).findProcesses())
                    .isEmpty();
        }
    }

    private static void awaitRow(ChildProcess demo, String row) {
        await("the demo shows " + row)
                .until(
                        demo::getLog,
                        log -> !demo.isAlive()
                                || Pattern.compile(row).matcher(log).find());
        assertThat(demo.getLog()).containsPattern(row);
    }
}
