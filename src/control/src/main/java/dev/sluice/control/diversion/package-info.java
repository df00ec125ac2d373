/** Detects a tenant that dominates a queue, diverts its jobs, and ends the diversion when they have drained. */
@NullMarked
package dev.sluice.control.diversion;

import org.jspecify.annotations.NullMarked;
