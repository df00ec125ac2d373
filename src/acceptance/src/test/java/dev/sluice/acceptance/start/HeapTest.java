package dev.sluice.acceptance.start;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SluiceServer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HeapTest {
    /**
     * Matches a line of the GC log, such as {@code Pause Remark 80M->41M(96M)}. Group 1 is the committed heap size in
     * MiB.
     */
    private static final Pattern MARKING_PAUSE = Pattern.compile("Pause Remark \\d+M->\\d+M\\((\\d+)M\\)");

    @Test
    void collectsOldGenerationBeforeHeapIsFull() {
        // With a tiny young generation and immediate promotion, each request leaves garbage in the old generation.
        try (SluiceServer server =
                SluiceServer.start(Map.of("_JAVA_OPTIONS", "-Xmn2m -Xmx2g -XX:MaxTenuringThreshold=0 -Xlog:gc"))) {
            String body = "{\"text\": \"" + "x".repeat(200_000) + "\"}";
            int startupLogLength = server.getLog().length();

            Matcher pause = await("a marking cycle of the old generation")
                    .until(
                            () -> {
                                server.asAdmin().post("/api/v1/commands", body);
                                return MARKING_PAUSE.matcher(server.getLog().substring(startupLogLength));
                            },
                            Matcher::find);

            assertThat(Integer.parseInt(pause.group(1)))
                    .as("committed heap, in MiB")
                    .isLessThan(512);
            assertThat(server.getLog()).doesNotContain("System.gc()");
            assertThat(server.runCommand("jobs defer MailJob").getText()).contains("Deferring");
        }
    }
}
