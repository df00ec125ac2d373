package dev.sluice.control.model;

import dev.sluice.core.FlagName;

/** The identifier of a control within its environment. */
public record ControlKey(ControlKind kind, String name) {

    public static ControlKey of(FlagName flag) {
        return new ControlKey(ControlKind.FLAG, flag.toString());
    }

    /** Returns the name without the prefix of a run or drop flag. */
    public String getSubject() {
        return kind == ControlKind.FLAG ? FlagName.of(name).subject() : name;
    }
}
