/** Rules and their evaluation. Pure: no I/O, no framework, and time is passed in. */
@NullMarked
package dev.sluice.core;

import org.jspecify.annotations.NullMarked;
