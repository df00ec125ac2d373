/** Runs the packaged server, real stores, a fake Slack and network faults. */
@NullMarked
package dev.sluice.testbed;

import org.jspecify.annotations.NullMarked;
