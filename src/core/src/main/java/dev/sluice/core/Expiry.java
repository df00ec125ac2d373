package dev.sluice.core;

import org.jspecify.annotations.Nullable;

/**
 * The expiry of a temporary flag value.
 *
 * @param atMillis epoch time on the server's clock
 * @param restores the value before the first temporary change, or null if the expiry removes the value
 */
public record Expiry(long atMillis, @Nullable FlagValue restores) {}
