/** Pauses, limits, routes and diversions: the rules for the rate and the destination of jobs. */
@NullMarked
package dev.sluice.core.flow;

import org.jspecify.annotations.NullMarked;
