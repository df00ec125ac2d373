package dev.sluice.control.common;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An expected failure of a request. The message names the cause, and is shown to the caller. */
public abstract sealed class ServiceException extends RuntimeException
        permits RequestRejectedException, StoreUnavailableException, ReplicaUnavailableException {
    private static final long serialVersionUID = 1;

    /** Captures no stack trace, since the failure is not a bug and can occur on every request during an outage. */
    ServiceException(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
