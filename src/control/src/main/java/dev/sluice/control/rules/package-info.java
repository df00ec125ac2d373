/** The stored controls, and the per-replica cache of the rules that are compiled from them. */
@NullMarked
package dev.sluice.control.rules;

import org.jspecify.annotations.NullMarked;
