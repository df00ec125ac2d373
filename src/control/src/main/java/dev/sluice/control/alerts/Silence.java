package dev.sluice.control.alerts;

import dev.sluice.control.auth.Actor;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Suppresses notifications for one alert, or for every alert of a kind, until a given time. The alerts still fire. */
public record Silence(
        String environment,
        String name,
        Instant until,
        Actor owner,
        @Nullable String reason) {
    /** Returns the latest expiry of the {@code silences} that match the alert, or null if none matches. */
    static @Nullable Instant findExpiry(List<Silence> silences, String kind, String subject) {
        String alertName = Alert.formatName(kind, subject);
        return silences.stream()
                .filter(silence -> silence.name.equals(kind) || silence.name.equals(alertName))
                .map(Silence::until)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
