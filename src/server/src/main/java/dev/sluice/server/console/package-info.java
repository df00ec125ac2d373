/** The web console: its resources, view models and security filter. */
@NullMarked
package dev.sluice.server.console;

import org.jspecify.annotations.NullMarked;
