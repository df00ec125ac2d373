package dev.sluice.control.auth;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The interface through which a request arrived. */
public enum RequestSource {
    SLACK("Slack"),
    CLI("the CLI"),
    API("the API"),
    CONSOLE("the console"),
    GITLAB("the GitLab API"),
    /** The Sluice server, for an expiry, a ramp step or another automatic change. */
    SYSTEM("Sluice");

    private final String displayName;

    RequestSource(String displayName) {
        this.displayName = displayName;
    }

    public String getDisplayName() {
        return displayName;
    }

    @JsonValue
    public String getLabel() {
        return name().toLowerCase(Locale.ROOT);
    }
}
