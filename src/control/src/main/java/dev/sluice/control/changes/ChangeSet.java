package dev.sluice.control.changes;

import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.rules.ControlRepository;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The uncommitted edits of a change. It is built under the write lock, so the controls that it reads cannot change. */
public final class ChangeSet {
    private final ControlRepository controlRepository;
    private final String environment;
    private final ChangeRequest request;
    private final Instant now;
    private final Map<ControlKey, Optional<Control>> storedControls = new HashMap<>();
    private final Map<ControlKey, ControlEdit> edits = new LinkedHashMap<>();
    private final Map<ControlKey, Instant> backdatedStarts = new HashMap<>();

    ChangeSet(ControlRepository controlRepository, String environment, ChangeRequest request, Instant now) {
        this.controlRepository = controlRepository;
        this.environment = environment;
        this.request = request;
        this.now = now;
    }

    public String getEnvironment() {
        return environment;
    }

    public Instant getTimestamp() {
        return now;
    }

    /** Returns the expiry time of the requested values, or null if the request has no TTL. */
    public @Nullable Instant getExpiry() {
        return request.ttl() == null ? null : now.plus(request.ttl());
    }

    /** Returns the stored control with {@code key}, without applying expiries. */
    public Optional<Control> findStored(ControlKey key) {
        return storedControls.computeIfAbsent(key, missingKey -> controlRepository.findByKey(environment, missingKey));
    }

    /** Returns the stored state without its expired values, including those that the expiry job has not yet removed. */
    public <S extends ControlState> Optional<S> findCurrentState(ControlKey key, Class<S> type) {
        return findStored(key).map(control -> control.state().applyExpiry(now)).map(type::cast);
    }

    /** Sets the state of the control with {@code key}. A null {@code state} deletes the control. */
    public void putState(ControlKey key, @Nullable ControlState state) {
        edits.put(key, new ControlEdit(key, findStored(key).map(Control::state).orElse(null), state));
    }

    /** Sets the start time of a reactivated control to {@code startedAt}, which preserves its age. */
    void backdateStart(ControlKey key, Instant startedAt) {
        backdatedStarts.put(key, startedAt);
    }

    /** Returns the start time that the control gets if this change activates it. */
    Instant getStartTime(ControlKey key) {
        return backdatedStarts.getOrDefault(key, now);
    }

    /**
     * Rejects the request unless its {@code ifChange} is null or matches the id of the edited controls' latest change.
     */
    void requireExpectedChange() {
        Long expected = request.ifChange();
        if (expected == null) {
            return;
        }
        Control newest = edits.keySet().stream()
                .flatMap(key -> findStored(key).stream())
                .max(Comparator.comparingLong(Control::changeId))
                .orElseThrow(() -> new RequestRejectedException(
                        ErrorCode.PRECONDITION_FAILED,
                        edits.keySet().stream().map(ControlKey::name).collect(Collectors.joining(" or "))
                                + " is not set in " + environment + "."));
        if (expected != ChangeRequest.ANY_CHANGE && newest.changeId() != expected) {
            throw new RequestRejectedException(
                    ErrorCode.PRECONDITION_FAILED,
                    "%s has changed since: its newest change is %d. Review it first."
                            .formatted(newest.key().name(), newest.changeId()));
        }
    }

    List<ControlEdit> getEdits() {
        return List.copyOf(edits.values());
    }
}
