/** Connects the server to PostgreSQL and Redis, embedded or external. */
@NullMarked
package dev.sluice.server.stores;

import org.jspecify.annotations.NullMarked;
