/** The queue store implementation for Sidekiq's Redis. */
@NullMarked
package dev.sluice.control.queues.sidekiq;

import org.jspecify.annotations.NullMarked;
