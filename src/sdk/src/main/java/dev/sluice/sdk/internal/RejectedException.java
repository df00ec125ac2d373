package dev.sluice.sdk.internal;

import java.io.IOException;

/** A non-retryable response: the token, the environment, the URL or the request is invalid. */
public final class RejectedException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String explanation;
    private final String responseText;
    private final int status;

    RejectedException(int status, String advice, String responseText) {
        super(advice + ": " + responseText);
        this.status = status;
        this.responseText = responseText;
        this.explanation = advice + ": " + responseText;
    }

    public String getExplanation() {
        return explanation;
    }

    /** Returns the HTTP status and the server's message, without the configuration advice. */
    String getResponseText() {
        return responseText;
    }

    /** Returns whether the error may be specific to this request, so that the next one may succeed. */
    boolean isRequestSpecific() {
        return status == 400;
    }
}
