/** The Slack transport. */
@NullMarked
package dev.sluice.chatops.slack;

import org.jspecify.annotations.NullMarked;
