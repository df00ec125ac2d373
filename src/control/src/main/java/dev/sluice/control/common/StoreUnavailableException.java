package dev.sluice.control.common;

/** Thrown when PostgreSQL, Redis or an engine's store fails or times out. The same request can succeed later. */
public final class StoreUnavailableException extends ServiceException {
    private static final long serialVersionUID = 1;

    public StoreUnavailableException(String message) {
        super(message, null);
    }

    public StoreUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
