/** The command line: sends a command to a server and prints the reply. */
@NullMarked
package dev.sluice.server.cli;

import org.jspecify.annotations.NullMarked;
