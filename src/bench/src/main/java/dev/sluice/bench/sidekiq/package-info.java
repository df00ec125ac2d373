@NullMarked
package dev.sluice.bench.sidekiq;

import org.jspecify.annotations.NullMarked;
