/** Shared HTTP infrastructure: request validation, body handling, error mapping and health checks. */
@NullMarked
package dev.sluice.server.http;

import org.jspecify.annotations.NullMarked;
