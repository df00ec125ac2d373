package dev.sluice.sdk;

/** Thrown if the server rejects this process at startup, or startup is interrupted. */
public final class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SluiceException(String message, Throwable cause) {
        super(message, cause);
    }
}
