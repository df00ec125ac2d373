/** Bulk operations on jobs (remove, move, retry), and the archives from which they can be restored. */
@NullMarked
package dev.sluice.control.archive;

import org.jspecify.annotations.NullMarked;
