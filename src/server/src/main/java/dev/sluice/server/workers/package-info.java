/** The endpoints that processes call: rules, the stream, reports and decisions. */
@NullMarked
package dev.sluice.server.workers;

import org.jspecify.annotations.NullMarked;
