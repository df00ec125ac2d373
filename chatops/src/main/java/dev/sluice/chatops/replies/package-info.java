/** Formatters for command replies and notifications. */
@NullMarked
package dev.sluice.chatops.replies;

import org.jspecify.annotations.NullMarked;
