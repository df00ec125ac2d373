/** The adapter for Amazon SQS. The entry point is {@link dev.sluice.engines.sqs.SluiceSqs}. */
@NullMarked
package dev.sluice.engines.sqs;

import org.jspecify.annotations.NullMarked;
