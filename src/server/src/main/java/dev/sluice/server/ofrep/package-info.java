/** OpenFeature's remote evaluation protocol. */
@NullMarked
package dev.sluice.server.ofrep;

import org.jspecify.annotations.NullMarked;
