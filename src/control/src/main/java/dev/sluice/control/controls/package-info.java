/** One service for each kind of control, and the reminders of lingering controls. */
@NullMarked
package dev.sluice.control.controls;

import org.jspecify.annotations.NullMarked;
