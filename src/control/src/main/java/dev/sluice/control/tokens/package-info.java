/** API tokens and console sessions. */
@NullMarked
package dev.sluice.control.tokens;

import org.jspecify.annotations.NullMarked;
