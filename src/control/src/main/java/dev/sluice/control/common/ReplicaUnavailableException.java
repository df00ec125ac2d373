package dev.sluice.control.common;

/**
 * Thrown when this replica is starting, is overloaded or has an outdated revision. The same request can succeed later
 * or on another replica.
 */
public final class ReplicaUnavailableException extends ServiceException {
    private static final long serialVersionUID = 1;

    public ReplicaUnavailableException(String message) {
        super(message, null);
    }
}
