/** Reads the settings and starts the server. */
@NullMarked
package dev.sluice.server.launch;

import org.jspecify.annotations.NullMarked;
