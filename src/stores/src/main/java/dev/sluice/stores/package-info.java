/** The home directory, and the embedded PostgreSQL and Redis that run from it. */
@NullMarked
package dev.sluice.stores;

import org.jspecify.annotations.NullMarked;
