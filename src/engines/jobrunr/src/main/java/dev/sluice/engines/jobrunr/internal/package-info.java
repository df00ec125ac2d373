/** The integration with JobRunr's internals. Not public API: it may change in any release. */
@NullMarked
package dev.sluice.engines.jobrunr.internal;

import org.jspecify.annotations.NullMarked;
