/** The messages of the protocol between the server and processes. Component names are the JSON field names. */
@NullMarked
package dev.sluice.core.wire;

import org.jspecify.annotations.NullMarked;
