/** The states and keys of all kinds of control, job scopes and ramp plans. This package contains no services. */
@NullMarked
package dev.sluice.control.model;

import org.jspecify.annotations.NullMarked;
