/** Compares the performance of Sluice's server with that of Unleash's. */
@NullMarked
package dev.sluice.bench.server;

import org.jspecify.annotations.NullMarked;
