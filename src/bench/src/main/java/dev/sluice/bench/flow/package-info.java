/** Measures limits, backpressure and diversion at full size, and their overhead per job. */
@NullMarked
package dev.sluice.bench.flow;

import org.jspecify.annotations.NullMarked;
