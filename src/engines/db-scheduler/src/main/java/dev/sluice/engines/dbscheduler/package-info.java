/** The adapter for db-scheduler. The entry point is {@link dev.sluice.engines.dbscheduler.SluiceDbScheduler}. */
@NullMarked
package dev.sluice.engines.dbscheduler;

import org.jspecify.annotations.NullMarked;
