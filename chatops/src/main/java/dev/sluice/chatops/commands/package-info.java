/** The commands. Each parses its arguments, calls one service and formats the result. */
@NullMarked
package dev.sluice.chatops.commands;

import org.jspecify.annotations.NullMarked;
