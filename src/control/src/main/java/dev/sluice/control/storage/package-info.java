/** Transactions, SQL and Redis access. */
@NullMarked
package dev.sluice.control.storage;

import org.jspecify.annotations.NullMarked;
