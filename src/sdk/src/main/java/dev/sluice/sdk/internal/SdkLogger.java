package dev.sluice.sdk.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** The SDK's logger. */
public final class SdkLogger {
    private static final Logger LOGGER = System.getLogger("dev.sluice.sdk");

    private SdkLogger() {}

    public static void logWarning(String message) {
        logMessage(Level.WARNING, message);
    }

    public static void logError(String message, Throwable cause) {
        LOGGER.log(Level.ERROR, sanitizeMessage(message), cause);
    }

    static void logInfo(String message) {
        logMessage(Level.INFO, message);
    }

    static void logDebug(String message) {
        logMessage(Level.DEBUG, message);
    }

    private static void logMessage(Level level, String message) {
        LOGGER.log(level, () -> sanitizeMessage(message));
    }

    /** Replaces control characters to prevent log injection, since messages quote job data and HTTP responses. */
    private static String sanitizeMessage(String message) {
        return message.replaceAll("\\p{Cntrl}", " ");
    }
}
