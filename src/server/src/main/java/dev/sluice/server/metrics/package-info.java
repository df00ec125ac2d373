/** Sluice's own metrics, in Prometheus's format. */
@NullMarked
package dev.sluice.server.metrics;

import org.jspecify.annotations.NullMarked;
