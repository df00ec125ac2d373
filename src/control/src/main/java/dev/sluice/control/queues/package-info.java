/** Reads the queues and the dead set of an engine's store. */
@NullMarked
package dev.sluice.control.queues;

import org.jspecify.annotations.NullMarked;
