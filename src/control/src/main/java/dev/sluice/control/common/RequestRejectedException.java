package dev.sluice.control.common;

/** A client error: the request is invalid, not authorized or in conflict with the current state, and had no effect. */
public non-sealed class RequestRejectedException extends ServiceException {
    private static final long serialVersionUID = 1;

    private final ErrorCode errorCode;

    public RequestRejectedException(ErrorCode errorCode, String message) {
        super(message, null);
        this.errorCode = errorCode;
    }

    public static RequestRejectedException invalid(String message) {
        return new RequestRejectedException(ErrorCode.INVALID, message);
    }

    public static RequestRejectedException forbidden(String message) {
        return new RequestRejectedException(ErrorCode.FORBIDDEN, message);
    }

    public static RequestRejectedException notFound(String message) {
        return new RequestRejectedException(ErrorCode.NOT_FOUND, message);
    }

    public static RequestRejectedException conflict(String message) {
        return new RequestRejectedException(ErrorCode.CONFLICT, message);
    }

    public ErrorCode getErrorCode() {
        return errorCode;
    }
}
