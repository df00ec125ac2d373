/** Time series of queue and worker metrics for the last week. */
@NullMarked
package dev.sluice.control.history;

import org.jspecify.annotations.NullMarked;
