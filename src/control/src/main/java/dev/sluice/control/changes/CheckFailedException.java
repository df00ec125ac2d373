package dev.sluice.control.changes;

import com.google.common.collect.ImmutableSet;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import java.util.Set;

/** Thrown when a request fails checks that the operator may override. */
public final class CheckFailedException extends RequestRejectedException {
    private static final long serialVersionUID = 1;

    private final ImmutableSet<CheckOverride> requiredOverrides;

    CheckFailedException(String message, Set<CheckOverride> requiredOverrides) {
        super(ErrorCode.CONFLICT, message);
        this.requiredOverrides = ImmutableSet.copyOf(requiredOverrides);
    }

    /** Returns the overrides with which the same request would pass. */
    public Set<CheckOverride> getRequiredOverrides() {
        return requiredOverrides;
    }
}
