package dev.sluice.stores;

/** A start-up error that the user can fix. The message is one line and contains no secret. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StartupException(String message) {
        super(toSingleLine(message));
    }

    public StartupException(String message, Throwable cause) {
        super(toSingleLine(message), cause);
    }

    private static String toSingleLine(String message) {
        return message.strip().replaceAll("[\\s\\p{Cntrl}]+", " ");
    }
}
