/** The alert conditions for queues, job stores and processes. */
@NullMarked
package dev.sluice.control.alerts.conditions;

import org.jspecify.annotations.NullMarked;
