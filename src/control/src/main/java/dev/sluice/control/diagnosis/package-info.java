/** Root-cause analysis of growing queues. */
@NullMarked
package dev.sluice.control.diagnosis;

import org.jspecify.annotations.NullMarked;
