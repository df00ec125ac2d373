/** A fake Slack that enforces Slack's limits. */
@NullMarked
package dev.sluice.testbed.slack;

import org.jspecify.annotations.NullMarked;
