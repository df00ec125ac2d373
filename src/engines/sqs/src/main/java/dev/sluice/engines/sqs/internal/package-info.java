/** The implementation of the SQS adapter. Not public API: it may change in any release. */
@NullMarked
package dev.sluice.engines.sqs.internal;

import org.jspecify.annotations.NullMarked;
