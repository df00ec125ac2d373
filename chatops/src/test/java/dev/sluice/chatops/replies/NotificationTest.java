package dev.sluice.chatops.replies;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.ControlChange;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.Revision;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import dev.sluice.core.RuleSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;

class NotificationTest {
    private static final String FIRING_ALERT = """
            {"name": "queue-size:mail", "kind": "queue-size", "subject": "mail", "environment": "staging",
             "summary": "The queue mail holds 9 jobs.", "diagnosis": ["It is paused."], "since": "2027-01-04T10:00:00Z",
             "command": "queue resume mail --env staging"}""";
    private static final String RESOLVED_ALERT = """
            {"name": "queue-size:mail", "kind": "queue-size", "subject": "mail", "environment": "staging",
             "summary": "The queue mail holds 9 jobs.", "diagnosis": ["It is paused."], "since": "2027-01-04T10:00:00Z",
             "endedAt": "2027-01-04T10:05:00Z"}""";

    /** Outbox bodies in the stored format, each with the expected prefix of its formatted message. */
    static final List<Arguments> STORED_NOTIFICATIONS = List.of(
            Arguments.of("""
                    {"type": "control-changed", "changeId": 412, "environment": "production", "at": "2027-01-04T10:00:00Z",
                     "actor": {"id": "token:deploy", "name": "deploy"}, "source": "cli", "action": "queue pause",
                     "reason": "mail is down", "ignoredChecks": ["production"],
                     "edits": [{"kind": "pause", "name": "mailers",
                                "after": "{\\"queue\\":\\"mailers\\",\\"timed\\":{\\"value\\":true}}"}]}""", """
                    Pausing the queue mailers in production (was: running the queue mailers).
                    Change 412 (queue pause), by deploy through the CLI. Reason: mail is down
                    This overrode the production check."""),
            Arguments.of("""
                    {"type": "bulk-operation-finished", "actor": {"id": "token:deploy", "name": "deploy"}, "source": "api",
                     "archive": {"id": 9, "environment": "production", "state": "done", "door": "api", "jobs": 3,
                                 "actor": {"id": "token:deploy", "name": "deploy"}, "createdAt": "2027-01-04T10:00:00Z",
                                 "left": 0, "completed": true,
                                 "plan": {"verb": "remove", "queue": "default", "includeScheduled": false, "limit": 3,
                                          "atMillis": 0,
                                          "filter": {"workers": ["Spam"], "classes": [], "ids": [], "scope": {"values": {}}}},
                                 "census": {"seen": 5, "matched": 3, "unreadable": 0, "workers": [], "matchedWorkers": []}}}""", "Removed 3 jobs from the queue default in production."),
            Arguments.of(
                    """
                    {"type": "reminder-due", "at": "2027-01-04T13:00:00Z",
                     "control": {"kind": "pause", "name": "mailers", "environment": "staging",
                                 "effect": "pausing the queue mailers", "since": "2027-01-04T10:00:00Z", "ageSeconds": 10800,
                                 "owner": {"id": "slack:U1", "name": "ada"}, "deferred": 0, "dropped": 0, "changeId": 412}}""", "Is this still needed in staging?\nmailers: pausing the queue mailers. Age: 3 h. Owner: ada."),
            Arguments.of("""
                    {"type": "queue-warning", "message": "The queue has no consumer."}""", "The queue has no consumer."),
            Arguments.of(
                    """
                    {"type": "backup-restored", "environment": "production", "lostRevisionTime": "2027-01-04T10:00:00Z",
                     "suspendedFlags": ["drop_jobs_Spam"]}""",
                    "The database seems to have been restored from a backup: production had a revision from 2027-01-04"),
            Arguments.of("""
                    {"type": "alert-fired", "alert": %s}""".formatted(FIRING_ALERT), "Alert in staging: The queue mail holds 9 jobs."),
            Arguments.of("""
                    {"type": "alert-silence-expired", "alert": %s}""".formatted(FIRING_ALERT), "Still firing in staging"),
            Arguments.of("""
                    {"type": "alert-resolved", "alert": %s}""".formatted(RESOLVED_ALERT), "Resolved in staging: queue-size:mail"),
            Arguments.of("""
                    {"type": "alerts-fired", "alerts": [%s]}""".formatted(FIRING_ALERT), "Alerts in staging: queue-size:mail"),
            Arguments.of("""
                    {"type": "alerts-resolved", "alerts": [%s]}""".formatted(RESOLVED_ALERT), "Resolved in staging: queue-size:mail"),
            Arguments.of("""
                    {"type": "silence-changed", "removed": false, "actor": {"id": "token:deploy", "name": "deploy"}, "source": "api",
                     "result": {"environment": "staging", "firing": ["dead-set"],
                                "silences": [{"environment": "staging", "name": "dead-set", "until": "2027-01-04T11:00:00Z",
                                              "owner": {"id": "token:deploy", "name": "deploy"}}]}}""", "Silenced dead-set in staging"),
            Arguments.of("""
                    {"type": "outbox-overflow"}""", "Notifications exceed Slack's rate limit"));

    @ParameterizedTest
    @FieldSource("STORED_NOTIFICATIONS")
    void formatsStoredNotification(String json, String expectedStart) {
        assertThat(formatStored(json)).startsWith(expectedStart);
    }

    @ParameterizedTest
    @FieldSource("STORED_NOTIFICATIONS")
    void keepsStoredFormat(String json) {
        String serialized = StoredJson.serialize(StoredJson.deserialize(json, Notification.class));

        assertThat(StoredJson.deserialize(serialized, JsonNode.class))
                .isEqualTo(StoredJson.deserialize(json, JsonNode.class));
    }

    @Test
    void everyTypeHasStoredName() {
        JsonSubTypes.Type[] namedTypes =
                Notification.class.getAnnotation(JsonSubTypes.class).value();

        assertThat(Stream.of(namedTypes).<Class<?>>map(JsonSubTypes.Type::value))
                .containsExactlyInAnyOrder(Notification.class.getPermittedSubclasses());
    }

    @Test
    void formatsFlagChangeWithOtherFlagAtTimeOfChange() {
        Flag run = createFlag("run_jobs_Mail", FlagValue.FALSE);
        RuleSet rules = RuleSet.EMPTY.withChanges(List.of(createFlag("drop_jobs_Mail", FlagValue.TRUE)));
        ControlChange change = new ControlChange(
                7,
                new AuditContext(Caller.SYSTEM, "production", "expire", null),
                ChangeTrigger.REQUESTED,
                Instant.EPOCH,
                Revision.INITIAL,
                Revision.INITIAL.createNext(Instant.EPOCH),
                List.of(new ControlEdit(ControlKey.of(run.parseName()), null, new FlagState(run))),
                null);

        String json = StoredJson.serialize(Notification.ControlChanged.of(change, rules, null));

        assertThat(formatStored(json)).startsWith("Dropping all Mail jobs in production (was: dropping).");
    }

    private static String formatStored(String json) {
        return NotificationFormatter.formatNotification(
                        StoredJson.deserialize(json, Notification.class), CommandPrefix.NONE)
                .toText();
    }

    private static Flag createFlag(String name, FlagValue value) {
        return new Flag(name, List.of(new FlagGate(Map.of(), value, null)), false);
    }
}
