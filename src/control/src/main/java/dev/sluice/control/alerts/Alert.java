package dev.sluice.control.alerts;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A firing or resolved alert.
 *
 * @param name the kind, followed by a colon and the subject if there is one: {@code queue-size:mailers}
 * @param summary a description of the latest measured values
 * @param command the suggested command, including {@code --env} and without a prefix
 * @param endedAt when the alert was resolved; null while it is firing
 */
public record Alert(
        String name,
        String kind,
        String subject,
        String environment,
        String summary,
        List<String> diagnosis,
        @Nullable String command,
        Instant since,
        @Nullable Instant endedAt,
        @Nullable Instant silencedUntil) {

    /** Returns whether {@code subject} is a queue name. */
    public boolean hasQueueSubject() {
        return AlertKind.ofLabel(kind).filter(AlertKind::hasQueueSubject).isPresent();
    }

    static String formatName(String kind, String subject) {
        return subject.isEmpty() ? kind : kind + ":" + subject;
    }
}
