package dev.sluice.httptests.slack;

import dev.sluice.httptests.HttpTestBase;
import dev.sluice.testbed.slack.SlackMessage;
import dev.sluice.testbed.slack.Transport;

/**
 * Sends commands from the fake Slack. A test that runs once for each transport appends the transport to its worker and
 * flag names.
 */
abstract class SlackTestBase extends HttpTestBase {
    static final String IGNORE_CONSISTENCY = "--ignore-feature-flag-consistency-check";
    static final String OTHER_CHANNEL = "C0RANDOM";
    static final String NON_OPERATOR = "U0VISITOR";

    /** Runs {@code command} as the operator, and returns the reply. */
    SlackMessage runCommand(Transport transport, String command) {
        return getSlackOperator(transport).runCommand("/chatops run " + command);
    }
}
