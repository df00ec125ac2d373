/** Measures the cost of one job decision in Sluice and in other flag libraries. */
@NullMarked
package dev.sluice.bench.decisions;

import org.jspecify.annotations.NullMarked;
