/** Parses a command line into a command and its arguments. */
@NullMarked
package dev.sluice.chatops.grammar;

import org.jspecify.annotations.NullMarked;
