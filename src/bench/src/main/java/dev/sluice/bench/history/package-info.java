/** Measures the latency of queries on history tables with a week of data. */
@NullMarked
package dev.sluice.bench.history;

import org.jspecify.annotations.NullMarked;
