/** Exceptions, paging, and the parsing and formatting of values. */
@NullMarked
package dev.sluice.control.common;

import org.jspecify.annotations.NullMarked;
