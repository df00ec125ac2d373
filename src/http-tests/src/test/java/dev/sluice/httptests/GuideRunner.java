package dev.sluice.httptests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.slack.SlackUser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** Runs the Slack commands on a manual page, where each command is followed by the prefix of its expected reply. */
public final class GuideRunner {
    private static final Pattern RESTORE_COMMAND = Pattern.compile("archive restore (\\d+)");
    private static final String PLACEHOLDER_ARCHIVE_ID = "412";

    private GuideRunner() {}

    /**
     * Sends each command of {@code page} as {@code user}, asserts its reply, and returns the command count. The
     * placeholder id 412 is replaced with the id of the latest archive.
     */
    public static int runCommands(String page, SlackUser user) throws IOException {
        List<String> lines = Files.readAllLines(Checkout.resolve(page));
        String archiveId = "";
        int commandCount = 0;
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).startsWith("/chatops ")) {
                String expected = lines.get(i + 1);
                assertThat(expected).as("the line after " + lines.get(i)).startsWith("→ ");
                String reply = user.runCommand(lines.get(i).replace(PLACEHOLDER_ARCHIVE_ID, archiveId))
                        .getText();
                assertThat(reply)
                        .startsWith(expected.substring(2)
                                .replaceFirst(" ?…$", "")
                                .replace(PLACEHOLDER_ARCHIVE_ID, archiveId));
                archiveId = RESTORE_COMMAND
                        .matcher(reply)
                        .results()
                        .map(match -> match.group(1))
                        .findFirst()
                        .orElse(archiveId);
                commandCount++;
            }
        }
        return commandCount;
    }
}
