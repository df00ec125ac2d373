/** The admin API. Each resource method parses the request, calls one service and returns the result. */
@NullMarked
package dev.sluice.server.api;

import org.jspecify.annotations.NullMarked;
