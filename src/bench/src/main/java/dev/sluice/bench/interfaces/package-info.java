/** Measures the latency of each operation through each interface, and the server's memory use. */
@NullMarked
package dev.sluice.bench.interfaces;

import org.jspecify.annotations.NullMarked;
