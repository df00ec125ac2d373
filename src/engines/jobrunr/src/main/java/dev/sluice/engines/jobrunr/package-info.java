/** The adapter for JobRunr. The entry point is {@link dev.sluice.engines.jobrunr.SluiceJobRunr}. */
@NullMarked
package dev.sluice.engines.jobrunr;

import org.jspecify.annotations.NullMarked;
