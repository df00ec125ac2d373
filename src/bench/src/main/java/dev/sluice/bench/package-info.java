/** The {@code ./sluice bench} command. Each benchmark has a package of its own. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
