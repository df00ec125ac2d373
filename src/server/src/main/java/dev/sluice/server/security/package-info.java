/** Authenticates HTTP requests with quarkus-security, and makes the caller injectable. */
@NullMarked
package dev.sluice.server.security;

import org.jspecify.annotations.NullMarked;
