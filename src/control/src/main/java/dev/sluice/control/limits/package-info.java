/** Enforces limits across processes: permits, backlog counts and unique keys in Redis, and circuit breakers. */
@NullMarked
package dev.sluice.control.limits;

import org.jspecify.annotations.NullMarked;
