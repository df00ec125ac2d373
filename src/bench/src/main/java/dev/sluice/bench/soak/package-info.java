/** Checks that memory use is stable under a sustained load. */
@NullMarked
package dev.sluice.bench.soak;

import org.jspecify.annotations.NullMarked;
