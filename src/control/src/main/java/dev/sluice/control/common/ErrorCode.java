package dev.sluice.control.common;

/** The reason for a {@link RequestRejectedException}. HTTP resources map each code to a 4xx status. */
public enum ErrorCode {
    INVALID,
    UNAUTHENTICATED,
    FORBIDDEN,
    NOT_FOUND,
    CONFLICT,
    PRECONDITION_FAILED,
    TOO_LARGE,
    TOO_MANY_REQUESTS
}
