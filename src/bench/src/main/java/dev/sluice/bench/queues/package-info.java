/** Compares the speed of Sluice's queue commands with that of Sidekiq's own API. */
@NullMarked
package dev.sluice.bench.queues;

import org.jspecify.annotations.NullMarked;
