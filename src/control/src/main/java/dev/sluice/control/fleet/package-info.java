/** The registry of connected processes, and the ingestion of their reports. */
@NullMarked
package dev.sluice.control.fleet;

import org.jspecify.annotations.NullMarked;
