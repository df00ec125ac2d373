package dev.sluice.control.changes;

/** A check that a request may override. */
public enum CheckOverride {
    PRODUCTION("production", "ignore-production-check"),
    CONSISTENCY("consistency", "ignore-feature-flag-consistency-check");

    private final String checkName;
    private final String optionName;

    CheckOverride(String checkName, String optionName) {
        this.checkName = checkName;
        this.optionName = optionName;
    }

    /** Returns the name of the check in the audit log and the API. */
    public String getCheckName() {
        return checkName;
    }

    /** Returns the name of the command option that overrides the check, without dashes. */
    public String getOptionName() {
        return optionName;
    }
}
