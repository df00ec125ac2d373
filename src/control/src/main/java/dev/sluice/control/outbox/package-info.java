/** Messages that await delivery, and commands that await confirmation. */
@NullMarked
package dev.sluice.control.outbox;

import org.jspecify.annotations.NullMarked;
