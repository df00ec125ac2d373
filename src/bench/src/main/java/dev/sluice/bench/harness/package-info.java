/** Shared benchmark infrastructure: a server fixture, rule streams, statistics and tables. */
@NullMarked
package dev.sluice.bench.harness;

import org.jspecify.annotations.NullMarked;
