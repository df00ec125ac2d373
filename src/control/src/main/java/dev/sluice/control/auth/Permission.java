package dev.sluice.control.auth;

/** An operation that a role can be granted. */
public enum Permission {
    WORK("fetch rules and send process reports"),
    READ_FLAGS("read flags"),
    READ("read this"),
    CHANGE("make changes"),
    READ_PAYLOADS("read archived jobs"),
    ADMINISTER("manage tokens");

    private final String description;

    Permission(String description) {
        this.description = description;
    }

    String getDescription() {
        return description;
    }
}
