package dev.sluice.httptests.slack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.httptests.GuideRunner;
import dev.sluice.testbed.slack.SlackExchange;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
class SlackRepliesTest extends SlackTestBase {

    @ParameterizedTest
    @EnumSource
    void changeIsVisibleToChannel(Transport transport) {
        SlackMessage reply = runCommand(transport, "jobs defer Visible" + transport);

        assertThat(reply.isInChannel()).isTrue();
        assertThat(reply.getText()).contains("I will remind you in 3 h.", "Undo: /chatops run undo ");
        assertThat(reply.getBlocks()).isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void errorIsVisibleOnlyToSender(Transport transport) {
        assertThat(runCommand(transport, "jobs defr Visible").isInChannel()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void appliesUnknownWorkerNameWithWarningAndSuggestion(Transport transport) {
        ADMIN.decideAction("com.acme.InvoiceJob");

        assertThat(runCommand(transport, "jobs defer InvoceJob --tenant " + transport)
                        .getText())
                .contains("Deferring", "The nearest known name is com.acme.InvoiceJob.");
        assertThat(runCommand(transport, "jobs defer com.acme.InvoiceJob --tenant " + transport)
                        .getText())
                .doesNotContain("Warning");
    }

    @ParameterizedTest
    @EnumSource
    void warnsOfMisspelledFlagPrefix(Transport transport) {
        assertThat(runCommand(transport, "feature set run_job_" + transport + " false")
                        .getText())
                .contains("controls no jobs. Did you mean run_jobs_" + transport + "?");
    }

    @ParameterizedTest
    @EnumSource
    void acknowledgesSlowCommandInTimeAndRepliesLater(Transport transport) throws SQLException {
        SlackExchange exchange;
        try (Connection lockHolder = database.openConnection();
                Statement statement = lockHolder.createStatement()) {
            lockHolder.setAutoCommit(false);
            statement.execute("lock table controls");
            exchange = getSlackOperator(transport).sendCommand("/chatops run jobs defer Slow" + transport);
        }

        assertThat(exchange.isDeferred()).isTrue();
        assertThat(exchange.awaitReply().getText()).startsWith("Deferring all Slow" + transport);
        assertThat(exchange.awaitReply().isInChannel()).isTrue();
    }

    @Test
    void truncatesLongListAndReportsOmittedCount() {
        IntStream.range(0, 150)
                .forEach(i ->
                        ADMIN.runCommand("feature set long_list_" + i + " false --staging --reason " + "&".repeat(40)));

        for (Transport transport : Transport.values()) {
            String text = runCommand(transport, "feature list --match long_list --staging")
                    .getText();
            long shownCount = text.lines().filter(line -> line.startsWith("•")).count();
            assertThat(text).startsWith("150 flags").contains("and " + (150 - shownCount) + " more left out");
        }
    }

    @Test
    void everyCommandOfIncidentGuideGivesDocumentedReply() throws IOException {
        assertThat(GuideRunner.runCommands("docs/incidents.md", getSlackOperator(Transport.HTTP)))
                .isGreaterThan(10);
    }
}
