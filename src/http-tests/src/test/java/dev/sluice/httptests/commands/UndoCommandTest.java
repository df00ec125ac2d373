package dev.sluice.httptests.commands;

import static dev.sluice.httptests.Responses.getJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class UndoCommandTest extends CanaryTestBase {

    @Test
    void undoOfResumeKeepsStartTimeOfHold() {
        runCommand("jobs defer Aged --user first");
        String startTime = getStartTime("run_jobs_Aged");
        IntStream.range(0, 25).forEach(i -> runCommand("jobs defer Aged --user user" + i));

        for (int round = 0; round < 2; round++) {
            runCommand("jobs resume Aged");
            runCommand("undo");
            assertThat(getStartTime("run_jobs_Aged")).isEqualTo(startTime);
        }

        runCommand("jobs resume Aged");
        runCommand("jobs defer Aged");
        assertThat(getStartTime("run_jobs_Aged")).isNotEqualTo(startTime);
    }

    @Test
    void rejectsUndoAfterLaterChangeOfTheControl() {
        long firstChangeId = runForChangeId("jobs defer Stale");
        runCommand("jobs resume Stale");
        runCommand("jobs defer Stale");

        assertThat(runForError("undo " + firstChangeId)).contains("has changed since");
        assertThat(decideAction("Stale")).isEqualTo("defer");
    }

    @Test
    void rejectsSecondUndoOfOneChange() {
        long changeId = runForChangeId("jobs defer Repeated");
        runCommand("undo " + changeId);

        assertThat(runForError("undo " + changeId)).contains("undone already");
    }

    @Test
    void repeatedUndoDoesNotReactivateDrop() {
        runCommand("jobs drop Twice");
        runCommand("undo");

        assertThat(runForError("undo")).contains("would drop jobs again");
        assertThat(decideAction("Twice")).isEqualTo("run");
    }

    @Test
    void undoOfResumeRestoresReasonOfHold() {
        runCommand("jobs defer Reasoned --reason overload");
        runCommand("jobs resume Reasoned");
        runCommand("undo");

        assertThat(runCommand("feature get run_jobs_Reasoned")).contains("(overload)");
    }

    @Test
    void undoOfTemporaryValueRestoresReasonOfHold() {
        runCommand("jobs defer Temporary --reason overload");
        runCommand("feature set run_jobs_Temporary true --for 1h");
        runCommand("undo");

        assertThat(runCommand("feature get run_jobs_Temporary")).contains("deferring", "(overload)");
    }

    @Test
    void undoOfUnlockRestoresReasonOfLock() {
        runCommand("lock set --reason failover");
        runCommand("lock clear");
        runCommand("undo");

        assertThat(runCommand("lock show")).endsWith("Reason: failover");
    }

    private static String getStartTime(String flag) {
        return getJson(getClient().newRequest().get("/api/v1/flags/" + flag))
                .get("since")
                .getAsString();
    }
}
