package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "alerts")
class AlertEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    @Column(name = "id")
    long id;

    @Column(name = "environment")
    String environment;

    @Column(name = "kind")
    String kind;

    @Column(name = "subject")
    String subject;

    @Column(name = "bad_since")
    @Nullable
    Instant breachedSince;

    @Column(name = "fired_at")
    @Nullable
    Instant firedAt;

    @Column(name = "fine_since")
    @Nullable
    Instant okSince;

    @Column(name = "ended_at")
    @Nullable
    Instant endedAt;

    @Column(name = "relapses")
    int flapCount;

    @Column(name = "told")
    boolean notified;

    @Column(name = "hushed")
    boolean silenced;

    @Column(name = "summary")
    String summary;

    @Column(name = "diagnosis")
    String diagnosis;

    @Column(name = "command")
    @Nullable
    String command;

    @Column(name = "explained_at")
    @Nullable
    Instant explainedAt;

    static AlertEntity createInactive(String environment, String kind, String subject) {
        AlertEntity entity = new AlertEntity();
        entity.environment = environment;
        entity.kind = kind;
        entity.subject = subject;
        entity.summary = "";
        entity.clearExplanation();
        return entity;
    }

    AlertState toState() {
        return new AlertState(breachedSince, firedAt, okSince, endedAt, flapCount, notified, silenced);
    }

    void applyState(AlertState state) {
        breachedSince = state.breachedSince();
        firedAt = state.firedAt();
        okSince = state.okSince();
        endedAt = state.resolvedAt();
        flapCount = state.flapCount();
        notified = state.notified();
        silenced = state.silenced();
    }

    /**
     * Stores {@code explanation}. Appends {@code --env} to its command, so the command targets the alert's environment
     * wherever it is run.
     */
    void applyExplanation(AlertExplanation explanation, Instant now) {
        diagnosis = String.join("\n", explanation.lines());
        command = explanation.command() == null ? null : explanation.command() + " --env " + environment;
        explainedAt = now;
    }

    void clearExplanation() {
        diagnosis = "";
        command = null;
        explainedAt = null;
    }

    Alert toAlert(List<Silence> silences) {
        return new Alert(
                Alert.formatName(kind, subject),
                kind,
                subject,
                environment,
                summary,
                diagnosis.lines().toList(),
                command,
                requireNonNull(firedAt),
                endedAt,
                Silence.findExpiry(silences, kind, subject));
    }
}
