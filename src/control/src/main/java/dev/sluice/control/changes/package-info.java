/** The write path of every control: validation, commit, publication, undo and expiry. */
@NullMarked
package dev.sluice.control.changes;

import org.jspecify.annotations.NullMarked;
