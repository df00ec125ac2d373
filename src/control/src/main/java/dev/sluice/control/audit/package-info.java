/** The append-only audit log, from which replicas also replay changes to update their cached rules. */
@NullMarked
package dev.sluice.control.audit;

import org.jspecify.annotations.NullMarked;
