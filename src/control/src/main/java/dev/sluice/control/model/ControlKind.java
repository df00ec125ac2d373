package dev.sluice.control.model;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.control.storage.StoredJson;
import java.util.Locale;

/** The kinds of control, each with the type of its state and the meaning of its name. */
public enum ControlKind {
    FLAG(FlagState.class, NameType.FLAG),
    LOCK(LockState.class, NameType.CONSTANT),
    PAUSE(PauseState.class, NameType.QUEUE),
    LIMIT(LimitState.class, NameType.WORKER),
    ROUTE(RouteState.class, NameType.SELECTOR),
    DIVERT(DiversionState.class, NameType.QUEUE);

    /** The type of object that the name in a {@link ControlKey} identifies. */
    public enum NameType {
        /** A plain flag, or the run or drop flag of a worker. */
        FLAG,
        WORKER,
        QUEUE,
        SELECTOR,
        /** A fixed name, because an environment has at most one control of this kind. */
        CONSTANT
    }

    private final Class<? extends ControlState> stateType;
    private final NameType nameType;

    ControlKind(Class<? extends ControlState> stateType, NameType nameType) {
        this.stateType = stateType;
        this.nameType = nameType;
    }

    public static ControlKind ofLabel(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public NameType getNameType() {
        return nameType;
    }

    public ControlState readState(String json) {
        return StoredJson.deserialize(json, stateType);
    }
}
