/** Alert evaluation, the alert state machine and silences. */
@NullMarked
package dev.sluice.control.alerts;

import org.jspecify.annotations.NullMarked;
