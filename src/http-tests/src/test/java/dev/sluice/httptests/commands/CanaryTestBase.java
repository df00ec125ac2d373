package dev.sluice.httptests.commands;

import dev.sluice.httptests.CommandClient;
import dev.sluice.httptests.HttpTestBase;
import org.junit.jupiter.api.BeforeAll;

/** Runs commands in the environment canary, to which the consistency check does not apply. */
abstract class CanaryTestBase extends HttpTestBase {
    private static CommandClient canaryAdmin;

    @BeforeAll
    static void createCanaryAdmin() {
        if (canaryAdmin == null) {
            canaryAdmin = new CommandClient(ADMIN.createToken("canary-admin --role admin --env canary"));
        }
    }

    static CommandClient getClient() {
        return canaryAdmin;
    }

    static String runCommand(String command) {
        return canaryAdmin.runCommand(command);
    }

    static long runForChangeId(String command) {
        return canaryAdmin.runForChangeId(command);
    }

    static String runForError(String command) {
        return canaryAdmin.runForError(command);
    }

    static String decideAction(String worker, String... attributes) {
        return canaryAdmin.decideAction(worker, attributes);
    }
}
