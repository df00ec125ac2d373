/** One small application for each job engine. See docs/engines.md for how to run them. */
@NullMarked
package dev.sluice.examples;

import org.jspecify.annotations.NullMarked;
