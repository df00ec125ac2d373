/** The adapter for Quartz. The entry point is {@link dev.sluice.engines.quartz.SluiceQuartz}. */
@NullMarked
package dev.sluice.engines.quartz;

import org.jspecify.annotations.NullMarked;
