/** The interface to an engine's job store, and its parameter and result types. */
@NullMarked
package dev.sluice.control.queues.store;

import org.jspecify.annotations.NullMarked;
